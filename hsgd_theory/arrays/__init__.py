"""Formulas on NumPy arrays. Imported only once an array or a schedule turns up: NumPy loads slowly."""
