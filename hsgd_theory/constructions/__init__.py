"""The hard instances behind the paper's lower bounds, one module each."""
