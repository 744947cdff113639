"""Brackets for the worst case of projected SGD and Clip-SGD. docs/tightness.md has the mathematics.

`lower` holds explicit instances and `upper` holds bounds. In both, the modules named `*_search` only propose.
What they find counts once the module beside them has confirmed it, in exact or outward-rounded arithmetic.
"""
