"""Proving a relation as a weighted sum of the facts that bear on it."""
