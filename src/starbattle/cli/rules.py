"""Reading `--size` and `--rule` from the command line."""

import json
import re
import runpy
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from starbattle.errors import InputError
from starbattle.formats.reading import load
from starbattle.formats.templates import template_in
from starbattle.regions import rectangle
from starbattle.rules import NAMES, Rules, some_rules
from starbattle.support.arguments import brief, one_of
from starbattle.vocabulary import Cell, Record

_SIZE = re.compile(r"\s*(\d{1,9})\s*(?:[xX\u00d7,]|by)\s*(\d{1,9})\s*")
_BLOCK = re.compile(r"r(\d{1,2})c(\d{1,2})(?:-r(\d{1,2})c(\d{1,2}))?", re.IGNORECASE)
_UNCOUNTED = "", "-", "_", "none", "null"

option = click.option(
    "--rule",
    multiple=True,
    metavar="NAME=VALUE",
    help="A rule of a variant, as the help of generate lists them. It may be repeated.",
)


def size(_: object, __: object, text: str | None) -> int | tuple[int, int] | None:
    if text is None:
        return None
    if sides := _SIZE.fullmatch(text):
        return int(sides[1]), int(sides[2])
    with suppress(ValueError):
        return int(text)
    raise click.BadParameter(f"give a side, or rows and columns as in 10x15; not {brief(text)}")


def rules_in(settings: Sequence[str]) -> Rules:
    """Read settings of the form NAME=VALUE. Areas and twins add up over several of them."""
    record: Record = {}
    for setting in settings:
        name, is_set, text = (part.strip() for part in setting.partition("="))
        if not is_set:
            raise InputError(f"a rule is NAME=VALUE, as in wrap=both, not {brief(setting)}")
        value = _value(one_of("a rule", name, NAMES), text)
        if name in ("areas", "twins") and isinstance(value, list):
            value = [*record.get(name, []), *value]
        elif record.get(name, value) != value:
            raise InputError(f"the rule {name} is given twice")
        record[name] = value
    return some_rules(record)


def _value(name: str, text: str) -> Any:
    if name in ("wrap", "apart"):
        return None if name == "wrap" and text.lower() in _UNCOUNTED else text.lower()
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        if name == "twins" and isinstance(value, int):
            raise click.UsageError(f"to have twins laid out, give --twins {value}")
        return value
    if name == "areas":
        return [_area(text)]
    if name == "twins":
        return [_twin(text)]
    if name == "constraints":
        return own_rule_in(text)
    entries = [entry.strip() for entry in text.strip("[]()").split(",")]
    counts = [
        None if it.lower() in _UNCOUNTED else int(it) if it.isdecimal() else it for it in entries
    ]
    return counts if len(counts) > 1 else text


def _area(text: str) -> tuple[list[Cell], int]:
    """Read cells and blocks of cells, and then their stars, as in r2c2-r4c4+r5c5:3."""
    names, _, stars = text.replace(" ", "").rpartition(":")
    blocks = list(filter(None, map(_BLOCK.fullmatch, parts := re.split("[+,]", names))))
    if len(blocks) < len(parts) or not stars.isdecimal():
        raise InputError(
            f"an area is its cells and its stars, as in r2c2-r5c5:3, not {brief(text)}"
        )
    if any(int(line) == 0 for block in blocks for line in filter(None, block.groups())):
        raise InputError(f"rows and columns are counted from 1, and not from 0 as in {brief(text)}")
    cells: set[Cell] = set()
    for block in blocks:
        (top, bottom), (left, right) = (
            sorted(int(line or block[start]) - 1 for line in (block[start], block[start + 2]))
            for start in (1, 2)
        )
        cells |= {
            (row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)
        }
    return sorted(cells), int(stars)


def own_rule_in(text: str) -> Any:
    """Run `FILE.py:FUNCTION` to get that function; or take the rule of the puzzle in a file."""
    path, _, name = text.rpartition(":")
    if not (path.endswith(".py") or text.endswith(".py")):
        if rule := load(text).rules.constraints:
            return rule
        raise InputError(f"the puzzle in {text} has no constraints")
    if text.endswith(".py"):
        raise InputError(f"name the function too, as in {text}:my_rule")
    sys.path.insert(0, str(Path(path).resolve().parent))  # As when Python runs a file.
    try:
        defined = runpy.run_path(path)
    except Exception as error:
        raise InputError(f"running {path} raised {error!r}") from error
    if name not in defined:
        raise InputError(f"{path} defines no function {brief(name)}")
    return defined[name]


def _twin(path: str) -> Any:
    """Read a plain grid of labels, which may have any shape; or else a puzzle in any format."""
    with Path(path).open("rb") as file, suppress(InputError):
        return rectangle(template_in(file))
    return load(path)
