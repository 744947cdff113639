"""Stochastic optimisers on JAX, and the paper's bounds put to the test. Figures are in `simulations.plots`.

`__init__.pyi` lists the public names. Each loads on first use, so reading a result does not start JAX.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
