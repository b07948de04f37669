"""The mathematics, on numpy alone. Start reading at passes.py."""
