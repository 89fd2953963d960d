"""Renaming columns and fields whose names are already taken."""

from collections.abc import Container, Mapping
from typing import Any


def renamed(columns: Mapping[Any, Any], prefix: str, taken: Container[Any]) -> dict[Any, Any]:
    """Rename each column whose name is `taken`, by adding the prefix until the name is new."""
    result = {}
    for name, value in columns.items():
        new = name
        while new in taken or new in result or (new is not name and new in columns):
            new = f"{prefix}{new}"
        result[new] = value
    return result
