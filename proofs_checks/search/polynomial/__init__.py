"""Certificates that a polynomial is not negative. Nothing here knows a goal or a kernel rule."""
