"""What compiled code is made of: its arguments, its random numbers and its elementary functions."""
