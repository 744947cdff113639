"""Floating-point tests of what the kernel takes on trust. They can withhold `proved`, and never give it."""
