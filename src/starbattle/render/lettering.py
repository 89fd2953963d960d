"""Setting a user's text in a PDF, whatever characters it holds."""

import logging
import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby, islice
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

_PLAIN = "Helvetica"
_FOLDERS = (
    "/usr/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "$WINDIR/Fonts",
)
_FAVOURITES = "DejaVuSans", "NotoSans-Regular", "Arial Unicode", "arial"
_MOST_FONTS = 200
# Every PDF reader has fonts for these encodings, so they need not be installed here.
_EAST_ASIAN = {"shift_jis": "HeiseiKakuGo-W5", "gbk": "STSong-Light", "euc_kr": "HYGothic-Medium"}


def tidied(text: str) -> str:
    """The text on one line, without control characters."""
    kept = (" " if unicodedata.category(sign) in ("Cc", "Cs") else sign for sign in text)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def centred(canvas: Canvas, text: str, middle: float, y: float, size: float, room: float) -> None:
    """Set a line, shrunk to fit the `room`. It can be searched and copied as it was given."""
    runs = [(font, "".join(signs)) for font, signs in groupby(text, _font_for)]
    runs = [(font, signs) if font else (_PLAIN, "?" * len(signs)) for font, signs in runs]
    width = sum(pdfmetrics.stringWidth(signs, font or _PLAIN, 1) for font, signs in runs)
    size = min(size, room / max(width, 1))
    line = canvas.beginText(middle - width * size / 2, y)
    for font, signs in runs:
        line.setFont(font or _PLAIN, size)
        line.textOut(signs)
    canvas.addLiteral(f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC")
    canvas.drawText(line)
    canvas.addLiteral("EMC")


@cache
def _font_for(sign: str) -> str | None:
    if sign.encode("cp1252", "ignore"):
        return _PLAIN
    for font in filter(None, map(_load, islice(_installed(), _MOST_FONTS))):
        if ord(sign) in font.face.charToGlyph:
            pdfmetrics.registerFont(font)
            return str(font.fontName)
    for encoding, name in _EAST_ASIAN.items():
        if sign.encode(encoding, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return name
    logging.getLogger("starbattle").warning(
        "No installed font has U+%04X; it prints as '?'.", ord(sign)
    )
    return None


def _installed() -> Iterator[Path]:
    folders = (Path(os.path.expanduser(os.path.expandvars(folder))) for folder in _FOLDERS)  # noqa: PTH111
    paths = (path for folder in folders for path in folder.rglob("*.ttf"))
    return iter(
        sorted(paths, key=lambda path: (path.stem not in _FAVOURITES, "Bold" in path.stem, path))
    )


@cache
def _load(path: Path) -> TTFont | None:
    with suppress(Exception):  # Colour fonts, damaged files and others that cannot be embedded.
        return TTFont(f"starbattle-{path.stem}", str(path))
    return None
