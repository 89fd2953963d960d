"""A caller can name every type that a public function returns or raises."""

import inspect
from typing import get_args, get_origin

import pytest

import starbattle as sb
from starbattle import errors

FUNCTIONS = [name for name in sb.__all__ if inspect.isfunction(getattr(sb, name))]


def classes_in(annotation):
    """The starbattle classes that an annotation names, at any depth."""
    outer = get_origin(annotation) or annotation
    if inspect.isclass(outer) and outer.__module__.startswith("starbattle."):
        yield outer
    for inner in get_args(annotation):
        yield from classes_in(inner)


def unexported(classes):
    return [each for each in classes if getattr(sb, each.__name__, None) is not each]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_a_function_returns_is_exported(name):
    returned = inspect.signature(getattr(sb, name)).return_annotation
    if name == "play":  # Its class can be imported only with the `notebook` extra.
        assert returned == "Widget"
    else:
        assert not isinstance(returned, str)
        assert unexported(classes_in(returned)) == []


def test_every_error_is_exported():
    assert unexported(each for _, each in inspect.getmembers(errors, inspect.isclass)) == []
