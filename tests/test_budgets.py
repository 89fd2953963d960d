"""Work that a person waits for ends within its budget, and shows that it is under way."""

import os
import subprocess

import pytest
from boards import DATA, UNIQUE, stripes
from processes import STARBATTLE
from pypdf import PdfReader

import starbattle as sb
from starbattle.support import limits, progress

SLOW = sb.load(DATA / "cases" / "slow-diagonals.txt")


@pytest.fixture
def short_budget(monkeypatch):
    monkeypatch.setattr(limits, "BUDGET", 0.3)


def test_a_hint_ends_within_its_budget(short_budget):
    with pytest.raises(sb.TimeLimitError, match="--time-limit"):
        sb.hint(SLOW)


@pytest.mark.parametrize("board", [SLOW, stripes(64, 1)], ids=["diagonals", "stripes"])
def test_a_page_is_written_with_the_hints_found_in_its_budget(board, short_budget, caplog):
    assert sb.page(board).startswith("<!doctype html>")
    assert "The page may lack hard steps" in caplog.text
    with pytest.raises(sb.TimeLimitError):
        sb.page(board, time_limit=0.1)


def test_a_book_leaves_a_slow_puzzle_unrated(short_budget, tmp_path):
    sb.book([UNIQUE, SLOW], tmp_path / "book.pdf", per_page=2)
    text = PdfReader(tmp_path / "book.pdf").pages[1].extract_text()
    assert "level 1" in text
    assert "no rating in time" in text


@pytest.mark.parametrize("watched", [True, False])
def test_a_long_question_shows_a_watcher_that_it_is_working(watched, monkeypatch, capsys):
    monkeypatch.setattr(progress, "is_watched", lambda: watched)
    monkeypatch.setattr(progress, "_DELAY", 0.01)
    assert not sb.count(stripes(20, 2), time_limit=0.5).exact
    assert ("counting [" in capsys.readouterr().err) == watched


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_command_shows_that_it_is_working_on_a_terminal_of_no_size():
    ours, theirs = os.openpty()
    command = [*STARBATTLE, "count", stripes(20, 2).to("line"), "--time-limit", "2"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=False)
    os.write(theirs, b"end")
    assert b"working [" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)


def test_sampling_obeys_its_limit():
    with pytest.raises(sb.TimeLimitError):
        list(sb.sample_placements(10, 2, count=10**7, time_limit=0.5))
