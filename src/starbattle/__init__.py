"""Generate, solve, explain and study Star Battle puzzles.

The public names are those of this module, listed in `__init__.pyi`. All submodules are private.
"""

import lazy_loader

__version__ = "1.0.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
