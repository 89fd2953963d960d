"""Generate, solve, explain and study Star Battle puzzles.

The public names are those of this module, listed in `__init__.pyi`. All submodules are private.

>>> import starbattle as sb
>>> puzzle = sb.generate("hard", seed=42)
>>> sb.solve(puzzle).verdict, sb.rate(puzzle).level
('unique', 4)
"""

import sys

import lazy_loader

from starbattle.support.forks import loading as _loading

__version__ = "2.0.0"
_import, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Stored pickles and sweeps look for public classes in these modules, which have since moved.
_MOVED = (
    "logic",
    "logic.explanation",
    "logic.rating",
    "logic.step",
    "generation.results",
    "research.results",
)
sys.modules.update({f"{__name__}.{old}": sys.modules[__name__] for old in _MOVED})


def __getattr__(name: str) -> object:
    with _loading():
        return globals().setdefault(name, _import(name))
