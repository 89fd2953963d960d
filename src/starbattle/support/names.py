"""Giving new names to columns and fields whose own are taken."""

from collections.abc import Container, Mapping
from typing import Any


def renamed(columns: Mapping[Any, Any], prefix: str, taken: Container[Any]) -> dict[Any, Any]:
    """The columns, with the prefix on each name that is taken, as often as makes it new."""
    result = {}
    for name, value in columns.items():
        new = name
        while new in taken or new in result or (new is not name and new in columns):
            new = f"{prefix}{new}"
        result[new] = value
    return result
