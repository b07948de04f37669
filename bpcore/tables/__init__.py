"""Reading a student's table of inputs and targets."""
