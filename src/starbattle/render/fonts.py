"""Finding an installed font that has some characters."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import matplotlib
from fontTools.ttLib import TTCollection, TTFont

SANS = "DejaVuSans"
NARROWING = 0.9
"""That font is wider than those for which a scene's labels are measured."""
_FAVOURITES = "NotoSans-Regular", "Arial Unicode", "arial"


class Font(NamedTuple):
    path: Path
    number: int
    """The font's index in its file, which may be a collection."""


@cache
def bundled(name: str) -> Font:
    """One of the fonts that come with matplotlib, and so are on every machine."""
    return Font(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"), 0)


def fonts_with(text: str) -> Iterator[Font]:
    """The fonts that have all these characters: the bundled sans serif, then installed ones."""
    wanted = set(map(ord, text))
    for path in _paths():
        for number, characters in enumerate(_characters(path)):
            if wanted <= characters:
                yield Font(path, number)


def _paths() -> Iterator[Path]:
    yield bundled(SANS).path
    yield from _installed()


@cache
def _installed() -> list[Path]:
    from matplotlib.font_manager import findSystemFonts

    paths = map(Path, findSystemFonts())
    return sorted(paths, key=lambda path: (path.stem not in _FAVOURITES, "Bold" in path.stem, path))


@cache
def _characters(path: Path) -> list[frozenset[int]]:
    """List the characters of each font in a file.

    A font with only bitmaps counts as having none.
    """
    with suppress(Exception), path.open("rb") as file:  # A damaged file can raise anything.
        is_collection = path.suffix.lower() == ".ttc"
        fonts = TTCollection(file, lazy=True) if is_collection else [TTFont(file, lazy=True)]
        return [
            frozenset(font.getBestCmap() or () if "glyf" in font or "CFF " in font else ())
            for font in fonts
        ]
    return []
