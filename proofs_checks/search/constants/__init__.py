"""Guesses for hidden and best constants, and for the points that show that no better one will do."""
