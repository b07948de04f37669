"""The checker: exercises, the mistakes that it knows, and its reports."""
