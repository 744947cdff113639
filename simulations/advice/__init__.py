"""From the constants of a problem, or from its data, to the method with the best guarantee."""
