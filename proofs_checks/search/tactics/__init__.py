"""The ways in which the search tries to prove a goal."""
