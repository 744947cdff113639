"""From a user's files to numbers, and from recorded gradients to the weight of their tail."""
