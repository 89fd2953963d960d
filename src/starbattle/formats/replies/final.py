"""Which of the stars that a reply mentions are its final answer.

The choice rests on the words and on the number of stars, and never on whether they are right. So a
reply gains nothing by holding many answers.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from starbattle.formats.replies import wording
from starbattle.formats.replies.drawn import grids_in
from starbattle.formats.replies.listed import lists_in, tables_in
from starbattle.formats.replies.markup import plain
from starbattle.formats.replies.mention import Mention, Outline
from starbattle.formats.replies.wording import Claim

_ENDS_A_LINE = re.compile(r"[^\w\n(]*+(?:\(|\n|\Z)")
_SAID = re.compile(r"\w\w|\d")
_FEW_WORDS, _MARGIN = 8, 150


class Final(NamedTuple):
    """Some stars that may be the final answer."""

    mention: Mention
    claim: Claim
    has_rival: bool
    """Whether the reply offers another answer beside it."""


def final_answer(reply: str, board: Outline) -> Final | None:
    """Find the final answer. Ever longer ends of the reply are read, so the time is linear."""
    reply = reply.replace("thinking>", "think>").rpartition("</think>")[2].partition("<think>")[0]
    lowered = reply.lower()
    named = [
        at for name in wording.NAMES for at in (lowered.find(name), lowered.rfind(name)) if at >= 0
    ]
    length = 2 * (len(lowered) - max(named) if named else 4 * len(board.labels)) + 2 * _MARGIN
    while length < len(reply):
        text = plain(reply[-length:])
        if final := _last(text, board):
            start, stop = final.mention[:2]
            stands = final.claim >= Claim.ANSWER or all(at > len(reply) - length for at in named)
            is_offered = wording.OFFERING.search(wording.lead_in(text[:start]))
            if stands and not is_offered and start > stop - start + _MARGIN:
                return final
        length *= 4
    return _last(plain(reply), board)


def _last(text: str, board: Outline) -> Final | None:
    final, since = None, 0
    for each in _candidates(text, board):
        start, stop, stars, *_ = each.mention
        if wording.rejects(text[stop : stop + _MARGIN]):
            final = None if final and final.mention.stars == stars else final
        elif final:
            after = text[final.mention.stop : min(start, final.mention.stop + 2 * _MARGIN)]
            final = _weighed(
                final, each, text[since:start], len(wording.WORD.findall(after)), board
            )
        else:
            final = each
        since = stop
    return None if not final or wording.gives_up(text[since:], final.claim) else final


def _mentions(text: str, board: Outline) -> Iterator[Mention]:
    done = 0
    blocks = sorted([*grids_in(text, board), *tables_in(text, board)], key=lambda it: it.start)
    for block in [*blocks, Mention(len(text), len(text), frozenset())]:
        if block.start >= done:
            for each in lists_in(text[done : block.start], board):
                yield each._replace(start=each.start + done, stop=each.stop + done)
            yield from [block] if block.stars or block.notes or block.unknown else []
            done = block.stop


def _candidates(text: str, board: Outline) -> Iterator[Final]:
    """The mentions that may be answers. Any others are only made on the way to one."""
    mentions = list(_mentions(text, board))
    ends = [0, *(each.stop for each in mentions)]
    gaps = [text[end : each.start] for end, each in zip(ends, mentions, strict=False)]
    choices = {
        at
        for at in range(1, len(mentions))
        if wording.OR.fullmatch(gaps[at]) and mentions[at - 1].stars != mentions[at].stars
    }
    for at, mention in enumerate(mentions):
        claim = wording.claim_in(wording.lead_in(gaps[at]))
        is_all = len(mentions) == 1 and not _SAID.search(gaps[0] + text[mention.stop :])
        is_called = claim >= Claim.LISTED and _ENDS_A_LINE.match(text, mention.stop)
        if is_all or is_called or _is_spread(mention, board):
            yield Final(mention, claim, at in choices or at + 1 in choices)


def _is_spread(mention: Mention, board: Outline) -> bool:
    """Whether stars reach over the board as an answer does, and are no mere count of its lines."""
    rows, columns = ({cell[axis] for cell in mention.stars} for axis in (0, 1))
    is_count = not mention.is_grid and all(row == column for row, column in mention.stars)
    is_wide = 2 * len(columns) >= min(board.most_rows + 1, board.width)
    return len(rows) >= board.most_rows and is_wide and not is_count


def _weighed(earlier: Final, later: Final, gap: str, words: int, board: Outline) -> Final:
    """Choose between two candidates, neither of which the reply calls wrong.

    The `gap` is the text before the later one, and `words` counts those that part the two.
    """
    old, new = earlier.mention.stars, later.mention.stars
    claim, is_announced = max(earlier.claim, later.claim), later.claim >= Claim.ANSWER
    if is_announced and later.claim > earlier.claim:
        return later
    if old == new:
        return Final(later.mention, claim, earlier.has_rival or later.has_rival)
    if new < old and not is_announced:
        return earlier
    is_aside = earlier.claim >= Claim.ANSWER and not is_announced
    is_replaced = wording.RECONSIDERING.search(gap) or (
        not is_aside and wording.OBJECTING.search(gap)
    )
    if wording.OFFERING.search(lead := wording.lead_in(gap)):
        is_rival = bool(earlier.claim) or not wording.OBJECTING.search(gap.removesuffix(lead))
    else:
        is_rival = words < (1 if is_aside else _FEW_WORDS) and not is_replaced
    if is_rival and not old < new and len(old) >= (board.total or 1):
        return Final(later.mention, claim, True)
    return later if is_replaced or not (is_aside or earlier.claim > later.claim == 0) else earlier
