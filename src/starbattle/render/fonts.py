"""Finding an installed font that has a character, for captions and labels in any script."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.ft2font import FT2Font

SANS = "DejaVuSans"
NARROWING = 0.9
"""That font is wider than those for which a scene's labels are measured."""
_FAVOURITES = "Noto Sans", "Arial Unicode MS", "Arial"


class Font(NamedTuple):
    path: Path
    number: int = 0
    """The font's index in its file, which may be a collection."""
    family: str = "DejaVu Sans"


def bundled(name: str) -> Path:
    """One of the fonts that come with matplotlib, and so are on every machine."""
    return Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")


def fonts_with(sign: str) -> Iterator[Font]:
    """The fonts that have a character: the bundled sans serif, and then installed ones."""
    for font in _fonts():
        if ord(sign) in _characters(font):
            yield font


def _fonts() -> Iterator[Font]:
    yield Font(bundled(SANS))
    yield from _installed()


@cache
def _installed() -> list[Font]:
    """Look afresh, because matplotlib's stored list lacks any font that was installed since."""
    from matplotlib.font_manager import FontManager

    fonts = [it for it in FontManager().ttflist if Path(it.fname).parent != bundled(SANS).parent]
    fonts.sort(
        key=lambda it: (
            it.name not in _FAVOURITES,
            it.style != "normal",
            it.weight != 400,
            it.fname,
        )
    )
    return [Font(Path(it.fname), it.index, it.name) for it in fonts]


@cache
def _characters(font: Font) -> frozenset[int]:
    return frozenset(FT2Font(str(font.path), face_index=font.number).get_charmap())
