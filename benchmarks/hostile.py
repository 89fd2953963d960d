"""Texts under 1 MB that are made to be slow or large to read."""

import base64
import json
import zlib
from pathlib import Path
from urllib.parse import unquote

CASES = Path(__file__).parent.parent / "tests" / "data" / "cases"
ROWS = ["AAAB", "ACBB", "CCDD", "CCDD"]
_ROOM = 990_000


def unpacked(link):
    """The address of a Penpa+ link, and the text that its code holds."""
    address, _, code = link.strip().partition(b"&p=")
    data = base64.b64decode(unquote(code.split(b"&")[0].decode()) + "==")
    return address, zlib.decompress(data, -zlib.MAX_WBITS)


def packed(address, text):
    return address + b"&p=" + base64.b64encode(zlib.compress(text, wbits=-zlib.MAX_WBITS))


def _penpa(part, change):
    address, text = unpacked((CASES / "penpa.txt").read_bytes())
    parts = text.decode().split("\n")
    parts[part] = change(parts[part])
    return packed(address, "\n".join(parts).encode()).decode()


def _filled(piece, before="", after=""):
    return before + piece * (_ROOM // len(piece.encode())) + after


def texts():
    """Build the hostile texts, and return them by name."""
    keys = {f"k{number}": 0 for number in range(37_500)}
    default = f'<!DOCTYPE a [<!ATTLIST cell z CDATA "{"z" * 400_000}">]>'
    named = {
        "escaped quotes": 'x = [["' + '\\"' * 40_000,
        "escaped quotes in a link": _penpa(3, lambda _: '{"' + '\\"' * 400_000),
        "keys and boards": json.dumps(keys | {"all": [ROWS] * 14_000}),
        "keys and strings": json.dumps(keys | {"all": ["".join(ROWS)] * 14_000}),
        "a negative size": _penpa(0, lambda _: "square,-60000,-60000,38,0,1,1"),
        "cells as a string": _penpa(5, lambda _: json.dumps("x" * 900_000)),
        "a default attribute": f"{default}<Legup>{'<cell/>' * 80_000}</Legup>",
        "a long array": _filled("1,", "x = [", "]"),
        "many arrays": _filled("[1],", "x = [", "]"),
        "many boards in code": _filled(f"x = {ROWS}\n"),
        "many rows": _filled("[1,1,2,2],", "[", "[]]"),
        "many objects": _filled('{"a":1},', '{"b":[', "{}]}"),
        "many records": _filled('{"a":1},', "[", "{}]"),
        "many texts": _filled('"ab c\\nde f\\ngh i\\njk l",', '{"a":[', '""]}'),
        "many names": _filled('"some_long_name_of_a_thing",', '{"a":[', '""]}'),
        "many columns": _filled("a,", "", "".join(ROWS)),
    }
    pieces = [
        *("a\n", "a\n\n", "AAAB\n", "AAAB\n\n", "1,2\n", "a b c d e\n", 'a,"b\n', '",\n', "# a\n"),
        *(
            "x = 1\n",
            "[\n",
            "{}\n",
            "abc [[",
            "abc [[]] ",
            "?a/1/1",
            "a",
            "a ",
            "1,",
            "1 ",
            "|",
            "é",
        ),
        *("word " * 200 + "\n", "a_very_long_word " * 50 + "\n", ", ;\t|a" * 10 + "\n"),
        *("A" * 64 + "\n", "....\n", "\n", " ", "'", '"', "/*", "-", "\t"),
    ]
    return named | {f"{piece[:12]!r}, repeated": _filled(piece) for piece in pieces}
