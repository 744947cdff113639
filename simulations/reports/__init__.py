"""Estimates, verdicts and tables."""
