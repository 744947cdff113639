"""Finding the lemmas that fit a goal, whatever names either of them uses."""
