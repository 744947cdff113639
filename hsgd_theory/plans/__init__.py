"""From a bound to a run: the number of steps, the step size, the batch size and the order p."""
