"""Running methods on a user's own problem."""
