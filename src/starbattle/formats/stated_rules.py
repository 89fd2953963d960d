"""Rules that a file states in words, or in data of its own. They are never silently ignored.

Words are not understood. They can only show that the rules are the usual ones, or may not be.
"""

import re
from collections.abc import Mapping
from typing import Any

from starbattle.errors import InputError
from starbattle.formats.transcript import stars_among
from starbattle.rules import NAMES
from starbattle.support.arguments import brief
from starbattle.vocabulary import listed

_VARIANT = re.compile(
    r"anti-?knight|knight.?s? move|toroid|torus|cylind|wraps? a?round|\btwins?\b"
    r"|(?:each|every|both|two) (?:main|long) diagonals?",
    re.IGNORECASE,
)
_ABOUT_THE_GAME = re.compile(r"\b(?:star|queen|row|column|region|cell|rule|diagonal|edge)s?\b|★")
_USUAL_WORDS = re.compile(
    r"""(?:\d+|one|two|three|four|five|six|[nkxst]|a|an|the|this|that|these|there|it|its|they|them
    |and|or|nor|not|no|never|neither|so|such|as|in|into|inside|within|on|of|to|per|with|by|at|for
    |from|each|every|all|any|some|other|another|same|exactly|exact|precisely|just|only|even|either
    |also|both|including|include|is|are|be|must|may|can|cannot|should|do|does|don|will|has|have
    |place|placed|put|fill|add|draw|mark|shade|enter|insert|locate|contain|containing|hold|appear
    |need|get|apply|applie|use|solve|see|allowed|touch|touching|adjacent|adjacently|next|beside
    |neighbou?r|neighbou?ring|share|sharing|surrounding|direction|way|corner|side|edge|point
    |diagonally|orthogonally|horizontally|vertically|star|queen|battle|starbattle|row|column|line
    |region|room|area|shape|block|box|boxe|cage|zone|section|cell|square|empty|grid|board|puzzle
    |outlined|bold|boldly|thick|bordered|border|marked|colou?r|colou?red|given|indicated|shown
    |specified|stated|required|number|count|amount|size|outside|above|below|top|right|left|rule
    |standard|normal|classic|usual|regular|ordinary|vanilla|goal|objective|your|you|where|which
    |i|e|g|up|how|play|equal|single|time|solution|unique|answer|check|fun|enjoy|good|luck)s?""",
    re.VERBOSE,
)
_RELAXED = re.compile(
    r"(?<!no )(?<!no two )(?<!no 2 )\b(?:stars|queens|they) (?:may|can|are allowed to) (?:also )?"
    r"(?:touch|be adjacent)"
)
_NUMBER = re.compile(r"\b(\d+|one|two|three|four|five|six) (?:star|queen|in each|per)")
_SPELT = {
    word: str(at) for at, word in enumerate(["one", "two", "three", "four", "five", "six"], 1)
}
_TOUCHING = re.compile("touch|adjacen|neighbo")
_UNIT = re.compile("row|col|region")
_FIELD = re.compile(r"(?:extra_?)?rules?|variants?|constraints?")


def doubt_from(words: str) -> str:
    """Return a doubt if a title or a comment names a variant, and otherwise ""."""
    found = _VARIANT.search(words)
    return f"the text says {brief(found[0])}, and so may mean other rules" if found else ""


def check_statement(statement: str) -> str:
    """Refuse a statement of the rules that says more than the usual ones.

    Returns a doubt if it has other words besides, such as those of another language.
    """
    doubt, text = "", statement.lower()
    counts = {_SPELT.get(it, it) for it in _NUMBER.findall(text.replace("no two", "no"))}
    for sentence in re.split(r"(?<=[.!?])\s+|\n", re.sub(r"https?://\S+", "", statement)):
        words = re.findall(r"[^\W_]+", sentence.lower())
        is_usual = all(map(_USUAL_WORDS.fullmatch, words))
        is_rule = _ABOUT_THE_GAME.search(sentence.lower()) or _VARIANT.search(sentence)
        if _RELAXED.search(sentence.lower()) or (is_rule and (len(counts) > 1 or not is_usual)):
            raise InputError(
                f"its rules may not be the usual ones, and words are not read: {sentence[:200]!r}; "
                "give the puzzle as a grid, or as a record with its rules"
            )
        if not is_usual:
            doubt = f"its rules say {brief(sentence)}, which is not understood"
    return doubt


def check_fields(fields: Mapping[str, Any]) -> str:
    """Refuse fields that name rules which were not applied. Returns any doubt from their words."""
    stated = {name: value for name, value in fields.items() if _FIELD.fullmatch(name.lower())}
    for name, value in stated.items():
        pairs = value.items() if isinstance(value, dict) else ()
        for key, setting in pairs:
            is_prose = isinstance(setting, str) and " " in setting
            is_usual = _TOUCHING.search(key) or stars_among([(key, setting)])
            is_usual = is_usual or (setting is True and _UNIT.search(key))
            if setting and not (is_prose or is_usual):
                raise InputError(
                    f'{brief(key)} in {brief(name)} cannot be applied: a record\'s "rules" stand '
                    f'beside its "regions", and are {listed(NAMES)}'
                )
    return doubt_from(str(list(stated.values())))
