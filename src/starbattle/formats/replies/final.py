"""Which of the stars that a reply mentions are its final answer.

The choice rests on the words and on the number of stars, and never on whether they are right. So a
reply gains nothing by holding many answers.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from starbattle.formats.replies.drawn import grids_in
from starbattle.formats.replies.listed import lists_in, tables_in
from starbattle.formats.replies.mention import Mention, Outline

_MARKUP = re.compile(
    r"\\(?:begin\{\w+\}(?:\{[clr| ]*+\})?|end\{\w+\}|[A-Za-z]++|.)|\$|<br ?/?>|&nbsp;"
)
_SPELT = {"\\\\": "\n", "<br>": "\n", r"\*": "*", r"\_": "_", r"\{": "{", r"\}": "}", r"\cdot": "."}
_SPELT |= {r"\star": "*", r"\bigstar": "*", r"\ast": "*", r"\boxed": "\nanswer: "}
_CLAIM = re.compile(r"final|answer|solution|答案|^\W*(?:stars|marks)\W*:", re.I | re.M)
_CHECKING = re.compile(r"check|verif|confirm|\btest|example|\bform", re.IGNORECASE)
_LEADS_STRAIGHT = re.compile(
    r"(?:answer|答案|^\W*(?:solution|stars|marks))(?:[\W_]|is|are|r|row|col|columns?)*+\Z",
    re.I | re.M,
)
_ENDS_A_LINE = re.compile(r"[^\w\n]*+(?:\n|\Z|/answer)")
_UNANSWERED = re.compile(r"<answer>|(?:^\W{0,9}|final )answer\W{0,3}:(?!.{0,40}above)", re.I | re.M)
_WITHDRAWING = re.compile(
    r"\b(?:wait|wrong|mistake|error|incorrect|invalid|actually|correct(?:ion|ed)|fail|violat|break"
    r"|conflict|contradict|touch|adjacent|backtrack|instead|oops|sorry|revis|fix|again|but|however"
    r"|no\b|does ?n.t|isn.t)",
    re.IGNORECASE,
)
_OFFERING = re.compile(
    r"\b(?:or|alternative\w*|(?<!try )another|also|otherwise|else|if|second|option|maybe|perhaps)\b",
    re.IGNORECASE,
)
_OR = re.compile(r"\W*+(?:or|else)\W*+", re.IGNORECASE)
_LAST_SENTENCE = re.compile(r"[^.!?\n]*+\W*+\Z")
_WORD = re.compile(r"[^\W\d_]{2,}")
_FEW_WORDS, _LEAD, _MARGIN = 8, 120, 400


class Claim(IntEnum):
    """How plainly the words before some stars call them the answer."""

    NONE, SOLUTION, ANSWER, FINAL = range(4)


class Final(NamedTuple):
    mention: Mention
    claim: Claim
    has_rival: bool
    """Whether the reply offers another answer beside it."""


def final_answer(reply: str, board: Outline) -> Final | None:
    """Find the final answer. Ever longer ends of the reply are read, so the time is linear."""
    reply = reply.rpartition("</think>")[2].partition("<think>")[0]
    length = 2 * _MARGIN + 8 * board.height * board.width
    while length < len(reply):
        text = _plain(reply[-length:])
        final = _last(text, board)
        if final and 2 * final.mention.start > final.mention.stop + _MARGIN:
            return _unless_dropped(final, text)
        length *= 8
    return _unless_dropped(_last(text := _plain(reply), board), text)


def _plain(text: str) -> str:
    """Undo LaTeX, and the spelling of line ends in a string."""
    text = unicodedata.normalize("NFKC", text).replace("\r\n", "\n").replace("\\n", "\n")
    return _MARKUP.sub(lambda markup: _SPELT.get(markup[0], " "), text)


def _unless_dropped(final: Final | None, text: str) -> Final | None:
    """A draft is no answer if the reply goes on to announce one, and gives none."""
    return None if not final or _UNANSWERED.search(text, final.mention.stop) else final


def _mentions(text: str, board: Outline) -> Iterator[Mention]:
    done = 0
    blocks = sorted([*grids_in(text, board), *tables_in(text, board)], key=lambda it: it.start)
    for block in [*blocks, Mention(len(text), len(text), frozenset())]:
        if block.start >= done:
            for each in lists_in(text[done : block.start], board):
                yield each._replace(start=each.start + done, stop=each.stop + done)
            yield from [block] if block.stars or block.notes or block.unknown else []
            done = block.stop


def _last(text: str, board: Outline) -> Final | None:
    final, before, is_withdrawn = None, None, False
    for mention in _mentions(text, board):
        gap = text[before.stop if before else 0 : mention.start]
        follows_or = bool(before and _OR.fullmatch(gap) and before.stars != mention.stars)
        if final and follows_or and before is final.mention:
            final = final._replace(has_rival=True)
        claim = _claim(text, gap, mention, board, is_first=before is None)
        before = mention
        if claim is None:
            is_withdrawn = is_withdrawn or bool(final and _WITHDRAWING.search(gap))
            continue
        lead = gap[-_LEAD:]
        is_offered = bool(final and _OFFERING.search(_last_sentence(lead)))
        firm = gap[: len(gap) - len(_last_sentence(lead))] if is_offered else gap
        if not final or is_withdrawn or _WITHDRAWING.search(firm):
            final = Final(mention, claim, follows_or)
        else:
            is_near = (
                len(_WORD.findall(text[final.mention.stop : mention.start][:_MARGIN])) < _FEW_WORDS
            )
            final = _next(final, Final(mention, claim, follows_or), is_offered, is_near, board)
        is_withdrawn = False
    return final


def _last_sentence(words: str) -> str:
    return re.split(r"[.!?\n]", words.rstrip(" \n`*:[(<>{-|"))[-1]


def _next(earlier: Final, later: Final, is_offered: bool, is_near: bool, board: Outline) -> Final:
    """Weigh two answers, of which the reply has not withdrawn the first."""
    old, new = earlier.mention.stars, later.mention.stars
    if later.claim > earlier.claim and not is_offered:
        return later
    if old == new or (new < old and later.claim < Claim.ANSWER):
        return earlier
    if (is_offered or is_near) and not old < new and len(old) >= (board.total or 1):
        return later._replace(claim=max(earlier.claim, later.claim), has_rival=True)
    return later if later.claim >= earlier.claim else earlier


def _claim(text: str, gap: str, mention: Mention, board: Outline, is_first: bool) -> Claim | None:
    """How some stars are called the answer; None if they are only mentioned on the way to it."""
    lead = _last_sentence(gap[-_LEAD:])
    words = [] if _CHECKING.search(lead) else [word.lower() for word in _CLAIM.findall(lead)]
    is_all = is_first and not _WORD.search(gap) and not _WORD.search(text, mention.stop)
    is_called = words and _LEADS_STRAIGHT.search(lead) and _ENDS_A_LINE.match(text, mention.stop)
    if not (is_all or is_called or _is_spread(mention, board)):
        return None
    if "final" in words:
        return Claim.FINAL
    return Claim.ANSWER if "answer" in words or "答案" in words else Claim(bool(words))


def _is_spread(mention: Mention, board: Outline) -> bool:
    """Whether stars reach over the board as an answer does, and are no mere count of its lines."""
    rows, columns = ({cell[axis] for cell in mention.stars} for axis in (0, 1))
    wanted = min(board.total or board.height, sum(count != 0 for count in board.row_counts))
    is_count = not mention.is_grid and all(row == column for row, column in mention.stars)
    return (
        4 * len(rows) >= 3 * wanted
        and 2 * len(columns) >= min(wanted, board.width)
        and not is_count
    )
