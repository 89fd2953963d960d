"""JSON: one value, or an array of records, which is streamed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from starbattle.errors import InputError
from starbattle.formats import snippets
from starbattle.formats.arrays import boards_in, why_none
from starbattle.formats.source import Source
from starbattle.formats.transcript import Found, Transcript, attempt
from starbattle.support.arguments import brief
from starbattle.vocabulary import Record

START = re.compile(r'\s*(?:\{\s*(?:["\'}]|$)|\[\s*(?:[{\["\]]|$))')

_KEYS = {"format", "size", "stars", "regions", "marks", "puzz", "layout"}


def take(source: Source) -> Iterator[Found]:
    opening, line = source.skip(""), source.line
    if opening == "[":
        source.text = source.text[1:]
        if source.skip("") in ("{", "]"):
            yield from _elements(source, line)
            return
        source.text = "[" + source.text
    yield from attempt(line, _read, source.take_json())
    source.text = source.text.lstrip(";,")


def _elements(source: Source, line: int) -> Iterator[Found]:
    while (opening := source.skip(",")) not in ("]", ""):
        if opening in '{["':
            yield from attempt(source.line, _read, source.take_json())
        else:
            yield source.line, InputError("this element of the array is not a record")
            source.text = re.sub(r"^[^,\]]*", "", source.text)
    source.text = source.text[1:]
    if not opening:
        yield line, InputError("the JSON array that starts here is cut off")


def _read(text: str) -> list[Transcript | InputError]:
    data = _parsed(text)
    return list(boards_in(data)) or [why_none(data)]


def _parsed(text: str) -> Any:
    """What is nearly JSON is taken for a literal of Python or JavaScript."""
    try:
        return json.loads(text, object_pairs_hook=_without_doubt)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        with suppress(InputError):
            if data := snippets.data_of(text):
                return data
        is_cut_off = error.pos >= len(text.rstrip())
        fault = "is cut off" if is_cut_off else f"is not valid: {error.msg.lower()}"
        raise InputError(f"the JSON {fault}") from None
    except ValueError:
        raise InputError("the JSON holds a number that is far too long") from None


def _without_doubt(pairs: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in pairs:
        name = key.strip().lower()
        if record.setdefault(name, value) is not value and record[name] != value and name in _KEYS:
            raise InputError(f"the record gives {brief(name)} twice, with different values")
    return record
