"""JSON: one value, or an array of records, which is streamed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from starbattle.errors import InputError
from starbattle.formats.literals import literals_in, without_comments
from starbattle.formats.source import Source
from starbattle.formats.transcript import Found, Key, NoBoard, Transcript, is_stray
from starbattle.formats.values import Finder, why_none
from starbattle.support.arguments import brief
from starbattle.vocabulary import LARGEST, Record

START = re.compile(r'\s*(?:\{\s*(?:["\'}]|$)|\[\s*(?:[{\["\]]|$))')

_KEYS = {"format", "size", "stars", "regions", "marks", "puzz", "layout"}


def take(source: Source) -> Iterator[Found]:
    opening, line, finder = source.skip(""), source.line, Finder(source.search)
    if opening == "[":
        source.text = source.text[1:]
        if source.skip("") in ("{", "]"):
            yield from _in_stream(_elements(source, line), finder)
            return
        source.text = "[" + source.text
    yield from _in_value(line, _parsed(source.take_json()), finder)
    source.text = source.text.lstrip(";,")


def _elements(source: Source, line: int) -> Iterator[tuple[int, Any]]:
    while (opening := source.skip(",")) not in ("]", ""):
        if opening in '{["':
            yield source.line, _parsed(source.take_json())
        else:
            yield source.line, NoBoard(InputError("this element of the array is not a record"))
            source.text = re.sub(r"^[^,\]]*", "", source.text)
    source.text = source.text[1:]
    if not opening:
        yield line, InputError("the JSON array that starts here is cut off")


def _in_stream(elements: Iterator[tuple[int, Any]], finder: Finder) -> Iterator[Found]:
    """Find the boards among the elements of an array, as they are read.

    Each element is taken for a record. If none holds a board, they may be the rows or cells of one.
    """
    first, found = [], []
    for line, data in elements:
        first.append(data)
        found += _in_value(line, data, finder)
        if len(first) > LARGEST**2 or not isinstance(found[-1][1], NoBoard):
            break
    else:
        if first and (whole := finder.candidates(first)) and isinstance(whole[0], Transcript):
            found = [(found[0][0], whole[0])]
    yield from found
    for line, data in elements:
        yield from _in_value(line, data, finder)


def _in_value(line: int, data: Any, finder: Finder) -> list[Found]:
    if isinstance(data, NoBoard | InputError):
        return [(line, data)]
    found = finder.candidates(data) or [why_none(data)]
    if all(map(is_stray, found)):
        return [(line, found[0])]
    return [(line, each) for each in found]


def _parsed(text: str) -> Any:
    """Parse JSON, and return the value or its fault.

    Text that is nearly JSON is read as a Python or JavaScript literal.
    """
    try:
        return _DECODER.decode(text)
    except InputError as error:
        return error
    except json.JSONDecodeError as error:
        with suppress(InputError):
            _, data = next(literals_in(without_comments(text)), (0, None))
            if data:
                return data
        is_cut_off = error.pos >= len(text.rstrip())
        fault = "is cut off" if is_cut_off else f"is not valid: {error.msg.lower()}"
        return NoBoard(InputError(f"the JSON {fault}"), is_damaged='"regions"' in text)
    except ValueError:
        return InputError("the JSON holds a number that is far too long")


def _checked_object(pairs: list[tuple[str, Any]]) -> Record:
    """Build an object with its keys in lower case.

    Refuse two different values for a board's key.
    """
    record: Record = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in record and record[name] != value:
            if name in _KEYS:
                raise InputError(f"the record gives {brief(name)} twice, with different values")
            name = f"{name} {len(record)}"
        record[key if name == key else Key.of(name, key)] = value
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_checked_object)
