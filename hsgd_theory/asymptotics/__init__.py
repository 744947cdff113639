"""Rates and sample complexities, derived from the declared formulas."""
