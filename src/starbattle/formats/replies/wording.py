"""What the words round some stars say: that they are the answer, one of several, or wrong."""

import re
from enum import IntEnum

NAMES = "answer", "boxed", "答案"
"""The words that announce an answer."""
WORD = re.compile(r"[^\W\d_]{2,}")
_FULL_STOP = re.compile(r"[.!?] (?=.*\w)")
_FEWEST_SAID, _LONGEST_LEAD = 4, 120

_LINKS = (
    r"(?:\|.*+|[\W\d_]|(?-i:[A-Z]{1,2}\b)|is|are|would be|boxed|region(?: \w++)?|row|r"
    r"|col(?:umn)?s?|stars?|cells?)*+\Z"
)
"""Matches what may stand between an announcement and the first number of the answer."""
_ANNOUNCING = re.compile(rf"(final )?(?:answer|答案|boxed){_LINKS}", re.I)
_LISTING = re.compile(rf"^\W*(?:my |the )?(?:solution|stars|marks){_LINKS}", re.I | re.M)
_NAMING = re.compile(r"\bfinal\b|answer|solution", re.I)
_CHECKING = re.compile(r"check|verif|confirm|\btest|example|format", re.I)

OFFERING = re.compile(
    r"\b(?:or|alternative\w*|(?<!try )another|also|otherwise|else|if|second|option|maybe"
    r"|(?:solution|answer) (?:2|two))\b",
    re.I,
)
OR = re.compile(r"\W*+(?:or|else)\W*+", re.I)
RECONSIDERING = re.compile(
    r"\b(?:wait|hmm|oops|sorry|actually|correct(?:ion|ed)|instead|should be|on reflection"
    r"|re-?(?:check|do|try|vis|consider)|made an? (?:mistake|error))",
    re.I,
)
"""Matches words after which other stars may replace even an announced answer."""
OBJECTING = re.compile(
    r"\b(?:wrong|mistake|error|incorrect|invalid|fail|violat|break|conflict|contradict|touch"
    r"|adjacent|backtrack|fix|again|but|however|no\b|does ?n.t|isn.t)",
    re.I,
)
"""Matches words that may be an objection to a draft."""
_FAILS = r"(?:fails|violates|does ?n.t work|(?:is|was|.s) (?:wrong|incorrect|invalid))"
_REJECTING = re.compile(
    rf"\W*+(?:(?:but|which|it|that|this) ){{0,2}}{_FAILS}"
    rf"|.{{0,80}}?[.\n]\W*+(?:(?:\w++, |but )?(?:that|this) ?{_FAILS}|correction:|hmm, no\b)",
    re.I | re.S,
)
_GIVING_UP = re.compile(
    r"(?:(?:^\W{0,9}|final |the )answer(?::| is)|boxed:)\W*+(?:that )?"
    r"(?:\Z|no\b|none|n/a|unknown|impossible|unsolvable|i (?:can.?.?.?t|do ?n.t))",
    re.I | re.M,
)
ANNOUNCEMENT = re.compile(
    r"(?:^\W{0,9}(?:final )?answer|boxed):(?!.{0,40}above)", re.I | re.M | re.S
)


class Claim(IntEnum):
    """How plainly the words before some stars call them the answer."""

    NONE, NAMED, LISTED, ANSWER, FINAL = range(5)


def lead_in(text: str) -> str:
    """The last sentence of a text, with any short lines after it that head a list or a table."""
    lead = ""
    for line in reversed(text[-_LONGEST_LEAD:].splitlines(keepends=True)):
        *earlier, sentence = _FULL_STOP.split(line)
        is_whole = sentence.rstrip().endswith(".")
        if is_whole and WORD.search(lead):
            break
        lead = sentence + lead
        is_long = len(WORD.findall(sentence)) >= _FEWEST_SAID
        if earlier or is_whole or is_long or "answer" in sentence.lower():
            break
    return lead


def claim_in(lead: str) -> Claim:
    if _CHECKING.search(lead) and "boxed" not in lead:
        return Claim.NONE
    if announcing := _ANNOUNCING.search(lead):
        return Claim.FINAL if announcing[1] else Claim.ANSWER
    return Claim.LISTED if _LISTING.search(lead) else Claim(bool(_NAMING.search(lead)))


def rejects(after: str) -> bool:
    """Whether the words right after some stars say that they are wrong."""
    return bool(_REJECTING.match(after))


def gives_up(after: str, claim: Claim) -> bool:
    """Whether a reply ends with no answer, after its last stars."""
    return bool(_GIVING_UP.search(after) or (claim < Claim.ANSWER and ANNOUNCEMENT.search(after)))
