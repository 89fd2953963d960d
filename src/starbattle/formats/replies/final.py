"""Which of the stars that a reply mentions are its final answer.

The choice rests on the words and on the number of stars, and never on whether they are right. So a
reply gains nothing by holding many answers.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from starbattle.formats.replies.drawn import grids_in
from starbattle.formats.replies.listed import lists_in, tables_in
from starbattle.formats.replies.markup import plain
from starbattle.formats.replies.mention import Mention, Outline

_NAMES = "answer", "boxed", "答案"
_CLAIM = re.compile(r"final|answer|solution|答案|^\W*(?:stars|marks)\W*:", re.I | re.M)
_CHECKING = re.compile(r"check|verif|confirm|\btest|example|\bform", re.IGNORECASE)
_LEADS_STRAIGHT = re.compile(
    r"(?:answer|答案|^\W*(?:solution|stars|marks))(?:[\W_]|is|are|r|row|col|columns?)*+\Z",
    re.I | re.M,
)
_ENDS_A_LINE = re.compile(r"[^\w\n]*+(?:\n|\Z)")
_UNANSWERED = re.compile(r"(?:^\W{0,9}|final )answer:(?!\W*+.{0,40}above)", re.I | re.M)
_WITHDRAWING = re.compile(
    r"\b(?:wait|wrong|mistake|error|incorrect|invalid|actually|correct(?:ion|ed)|fail|violat|break"
    r"|conflict|contradict|touch|adjacent|backtrack|instead|oops|sorry|revis|fix|again|but|however"
    r"|no\b|does ?n.t|isn.t)",
    re.IGNORECASE,
)
_OFFERING = re.compile(
    r"\b(?:or|alternative\w*|(?<!try )another|also|otherwise|else|if|second|option|maybe)\b",
    re.IGNORECASE,
)
_OR = re.compile(r"\W*+(?:or|else)\W*+", re.IGNORECASE)
_FULL_STOP = re.compile(r"[.!?] (?=.*\w)")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SAID = re.compile(r"\w\w|\d")
_FEWEST_SAID, _FEW_WORDS, _LEAD, _MARGIN = 4, 8, 120, 150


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
    lowered = reply.lower()
    first, last = (
        min(lowered.find(it) % (len(reply) + 1) for it in _NAMES),
        max(map(lowered.rfind, _NAMES)),
    )
    length = 2 * (len(lowered) - last if last >= 0 else 4 * len(board.labels)) + 2 * _MARGIN
    while length < len(reply):
        text = plain(reply[-length:])
        if final := _last(text, board):
            start, stop = final.mention[:2]
            is_last_word = final.claim >= Claim.ANSWER or first > len(reply) - length
            is_alone = not _OFFERING.search(_last_sentence(text[:start][-_LEAD:]))
            if is_last_word and is_alone and start > stop - start + _MARGIN:
                return _unless_dropped(final, text)
        length *= 4
    return _unless_dropped(_last(text := plain(reply), board), text)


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
        firm = gap.removesuffix(_last_sentence(lead)) if is_offered else gap
        if not final or is_withdrawn or _WITHDRAWING.search(firm):
            final = Final(mention, claim, follows_or)
        else:
            is_near = (
                len(_WORD.findall(text[final.mention.stop : mention.start][: 2 * _MARGIN]))
                < _FEW_WORDS
            )
            final = _next(final, Final(mention, claim, follows_or), is_offered, is_near, board)
        is_withdrawn = False
    return final


def _last_sentence(words: str) -> str:
    """The sentence that leads up to some stars, with any short lines that head a list or table."""
    lead = ""
    for line in reversed(words.splitlines(keepends=True)):
        *earlier, sentence = _FULL_STOP.split(line)
        is_whole = sentence.rstrip().endswith(".")
        if is_whole and _WORD.search(lead):
            break
        lead = sentence + lead
        if (
            earlier
            or is_whole
            or "answer" in sentence.lower()
            or len(_WORD.findall(sentence)) >= _FEWEST_SAID
        ):
            break
    return lead


def _next(earlier: Final, later: Final, is_offered: bool, is_near: bool, board: Outline) -> Final:
    """Weigh two answers, of which the reply has not withdrawn the first."""
    old, new = earlier.mention.stars, later.mention.stars
    if later.claim > earlier.claim and not is_offered:
        return later
    if old == new:
        return earlier._replace(mention=later.mention)
    if new < old and later.claim < Claim.ANSWER:
        return earlier
    if (is_offered or is_near) and not old < new and len(old) >= (board.total or 1):
        return later._replace(claim=max(earlier.claim, later.claim), has_rival=True)
    return later if later.claim >= earlier.claim else earlier


def _claim(text: str, gap: str, mention: Mention, board: Outline, is_first: bool) -> Claim | None:
    """How some stars are called the answer; None if they are only mentioned on the way to it."""
    lead = _last_sentence(gap[-_LEAD:])
    words = [] if _CHECKING.search(lead) else [word.lower() for word in _CLAIM.findall(lead)]
    is_all = is_first and not _SAID.search(gap) and not _SAID.search(text, mention.stop)
    is_called = words and _LEADS_STRAIGHT.search(lead) and _ENDS_A_LINE.match(text, mention.stop)
    if not (is_all or is_called or _is_spread(mention, board)):
        return None
    if "final" in words:
        return Claim.FINAL
    return Claim.ANSWER if "answer" in words or "答案" in words else Claim(bool(words))


def _is_spread(mention: Mention, board: Outline) -> bool:
    """Whether stars reach over the board as an answer does, and are no mere count of its lines."""
    rows, columns = ({cell[axis] for cell in mention.stars} for axis in (0, 1))
    is_count = not mention.is_grid and all(row == column for row, column in mention.stars)
    return (
        len(rows) >= board.most_rows
        and 2 * len(columns) >= min(board.most_rows + 1, board.width)
        and not is_count
    )
