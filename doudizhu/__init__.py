"""A deep-learning Dou Dizhu agent. `__init__.pyi` lists the public API."""

import lazy_loader

# Each name is loaded on first use, so that importing the package does not load numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
