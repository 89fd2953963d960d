"""LEGUP's XML files."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from starbattle.errors import InputError
from starbattle.formats.source import Source
from starbattle.formats.transcript import OWN_LAYOUT, WEB_PAGE, Found, Transcript, attempt, number
from starbattle.support.arguments import board_cell, board_size, brief
from starbattle.vocabulary import Mark, cell_name

START = re.compile(r"\s*<(\?xml|!doctype|legup|svg|html)\b", re.IGNORECASE)

_END = re.compile(r"</(legup|svg|html)>", re.IGNORECASE)
_MARKS = {"-2": Mark.STAR, "-1": Mark.X}


def take(source: Source) -> Iterator[Found]:
    line = source.line
    lines = source.take_lines(lambda taken, text: not (_END.search(taken[-1]) or "<?xml" in text))
    return attempt(line, _read, "".join(lines).strip())


def _read(text: str) -> Transcript:
    board = _board(text)
    size = board_size(number("the size", board.get("size")))
    labels, marks = np.full((size, size), None), np.full((size, size), Mark.EMPTY.value)
    for label, region in enumerate(board.findall("region") or board.findall("*/region")):
        for element in region.iter("cell"):
            cell = board_cell([number(axis, element.get(axis)) for axis in "yx"], size)
            if labels[cell] not in (None, label):
                raise InputError(f"cell {cell_name(cell)} is in two regions")
            labels[cell], marks[cell] = label, _MARKS.get(element.get("value", ""), Mark.EMPTY)
    stars = number("puzzle_num", board.get("puzzle_num")) if board.get("puzzle_num") else None
    return Transcript(labels, stars, marks.tolist())


def _board(text: str) -> ElementTree.Element:
    if re.search("<html|<!doctype html", text[:1000], re.IGNORECASE):
        raise InputError(WEB_PAGE)
    if "<svg" in text[:1000]:
        raise InputError("an SVG picture is not read: give a screenshot as PNG, JPEG or WebP")
    root = _parsed(text.encode(errors="replace").decode())
    puzzle, board = root.find("puzzle"), root.find("puzzle/board")
    if puzzle is None or board is None:
        raise InputError(f"this XML is not a LEGUP puzzle; {OWN_LAYOUT}")
    if (genre := puzzle.get("name", "")).lower().replace(" ", "") != "starbattle":
        raise InputError(f"this is a puzzle of another genre, {brief(genre)}, not Star Battle")
    return board


def _parsed(text: str) -> ElementTree.Element:
    """Parse XML, refusing declarations and ignoring namespaces.

    Either could copy a long text into every element, and so exhaust the memory.
    """

    def refuse_declarations(_name: str, _system: object, _public: object, has_any: int) -> None:
        if has_any:
            raise InputError("XML that declares entities or attributes is not read")

    builder, parser = ElementTree.TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_declarations
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"the XML is cut off or not valid: {error}") from None
    return builder.close()
