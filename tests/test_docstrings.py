"""What `help()` shows: each public function's arguments, and an example that runs."""

import doctest
import inspect
import re

import pytest

import starbattle as sb

FUNCTIONS = [name for name in sb.__all__ if inspect.isfunction(getattr(sb, name))]
CALLED = [*FUNCTIONS, "Puzzle", "Game"]


@pytest.mark.parametrize("name", CALLED)
def test_every_argument_is_described(name):
    called = getattr(sb, name)
    entries = re.findall(r"^    ([\w, ]+): ", inspect.getdoc(called), re.M)
    assert sorted(", ".join(entries).split(", ")) == sorted(inspect.signature(called).parameters)


@pytest.mark.parametrize("name", [*CALLED, ""])
def test_the_example_runs_as_it_stands(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(getattr(sb, name) if name else sb)
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    assert f"sb.{name}" in text
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example).failed == 0
