"""Proofs by a weighted sum of known inequalities, whose weights a linear program finds."""
