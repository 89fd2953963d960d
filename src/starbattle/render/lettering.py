"""Setting a user's text in a PDF or a PNG, whatever characters it holds."""

import logging
import math
import unicodedata
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import Any

import regex
from arabic_reshaper import ArabicReshaper
from bidi.algorithm import get_display
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from starbattle.errors import InputError
from starbattle.render.fonts import SANS, Font, bundled, fonts_with

_log = logging.getLogger("starbattle")
SERIF, BOLD = "STIXGeneral", "STIXGeneralBol"
# Every PDF reader has fonts for these encodings, so they need not be installed here.
_EAST_ASIAN = {"shift_jis": "HeiseiKakuGo-W5", "gbk": "STSong-Light", "euc_kr": "HYGothic-Medium"}
_ARABIC = ArabicReshaper({"delete_harakat": False, "shift_harakat_position": True})
_NOT_IN_BIDI = {"": "\N{REPLACEMENT CHARACTER}"} | dict.fromkeys(["LRI", "RLI", "FSI", "PDI"], "")
"""Replacements, by bidirectional class, for what python-bidi fails on: unassigned characters and
isolates."""
_NOT_TEXT = regex.compile(r"[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]")
_NEEDS_SHAPING = regex.compile(
    r"[\p{InSC=Virama}\p{InSC=Invisible_Stacker}\p{InPC=Left}\p{InPC=Left_And_Right}"
    r"\p{Syriac}\p{Nko}\p{Mongolian}]"
)

_WORD = regex.compile(r" ?(?:\p{ea=W}\p{P}*|[^\s\p{ea=W}]{1,40})")


class Sheets(Canvas):
    """A PDF's pages, and the finest detail that their printer takes."""

    least_type = 0.0
    hairline = 0.4
    """The smallest type and the thinnest line, in points."""
    palest = 1.0
    """The palest grey, other than the paper's white."""


def printable(text: str) -> str:
    """Put text on one line, without control characters.

    Refuse a script that would print wrongly.
    """
    text = " ".join(unicodedata.normalize("NFC", _NOT_TEXT.sub(" ", text)).split())
    if sign := _NEEDS_SHAPING.search(text):
        script = unicodedata.name(sign[0], "this").split()[0].title()
        raise InputError(f"text in {script} script cannot be set: its letters would not join")
    return text


def can_print(text: str) -> bool:
    """Whether a font that a PDF can embed has each character."""
    return text.isascii() or all(any(map(_embeddable, fonts_with(sign))) for sign in text)


def as_seen(text: str) -> str:
    """Prepare text for printing: join Arabic letters, and reorder right-to-left runs."""
    known = (_NOT_IN_BIDI.get(unicodedata.bidirectional(sign), sign) for sign in text)
    return str(get_display(_ARABIC.reshape("".join(known))))


def set_line(
    canvas: Sheets,
    text: str,
    x: float,
    y: float,
    size: float,
    room: float,
    centred: bool = True,
    font: str = SANS,
    scale: float = 1,
) -> None:
    """Set a line of text, shrunk to fit `room`. Searching or copying it gives the original text.

    If even the smallest type is too wide, the end is cut off. One unit is `scale` points.
    """
    shown, width, least = text, line_width(text, 1, font), canvas.least_type / scale
    size = max(least, min(size, room / max(width, 1)))
    kept = len(text)
    while size == least and width * size > room and kept > 1:
        kept = min(kept - 1, math.ceil(kept * room / (width * size)))
        width = line_width(shown := text[:kept] + "…", 1, font)
    line = canvas.beginText(x - width * size / 2 if centred else x, y)
    for own, signs in _runs(shown, font):
        line.setFont(own, size)
        line.textOut(signs)
    canvas.addLiteral(f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC")
    canvas.drawText(line)
    canvas.addLiteral("EMC")


def line_width(text: str, size: float, font: str = SANS) -> float:
    return sum(pdfmetrics.stringWidth(signs, own, size) for own, signs in _runs(text, font))


def wrapped(text: str, size: float, room: float, font: str = SANS) -> list[str]:
    """Break a text into lines: at spaces, and between the signs of scripts that have none."""
    lines = []
    for paragraph in text.splitlines():
        lines.append("")
        for word in _WORD.findall(printable(paragraph)):
            if lines[-1] and line_width(lines[-1] + word, size, font) > room:
                lines.append("")
            lines[-1] = (lines[-1] + word).lstrip()
    return list(filter(None, lines))


def _runs(text: str, font: str) -> list[tuple[str, str]]:
    """Cut a text into runs, each with a font that has its characters.

    The sans serif has the most, so it stands in for a font that lacks any.
    """
    seen = text if text.isascii() else as_seen(text)
    font = font if all(ord(sign) in registered(font).face.charToGlyph for sign in seen) else SANS
    own = registered(font).face.charToGlyph
    runs = groupby(seen, lambda sign: font if ord(sign) in own else _font_for(sign))
    texts = ((name, "".join(signs)) for name, signs in runs)
    return [(name, signs) if name else (font, "?" * len(signs)) for name, signs in texts]


@cache
def registered(font: str) -> Any:
    """One of the fonts that come with matplotlib, ready to be embedded."""
    loaded = TTFont(font, bundled(font))
    pdfmetrics.registerFont(loaded)
    return loaded


@cache
def _font_for(sign: str) -> str | None:
    if font := next(filter(None, map(_embeddable, fonts_with(sign))), None):
        pdfmetrics.registerFont(font)
        return str(font.fontName)
    for encoding, name in _EAST_ASIAN.items():
        if sign.encode(encoding, "ignore"):
            return _left_to_the_reader(name)
    _log.warning("No installed font has U+%04X; it prints as '?'.", ord(sign))
    return None


@cache
def _left_to_the_reader(font: str) -> str:
    _log.warning("No TrueType font with these East Asian signs is installed, so none is embedded.")
    pdfmetrics.registerFont(UnicodeCIDFont(font))
    return font


@cache
def _embeddable(font: Font) -> TTFont | None:
    with suppress(Exception):  # PostScript outlines, a licence that forbids it, or damage.
        name = f"starbattle-{font.path.stem}-{font.number}"
        return TTFont(name, str(font.path), subfontIndex=font.number)
    return None
