"""The check of the paper, for people: in a terminal, as a page for a referee, and in the manual."""
