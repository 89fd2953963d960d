"""Rules that a file states in words, or in data of its own. They are never silently ignored.

Words are not understood. They can only show that the rules are the usual ones, or may not be.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from starbattle.errors import InputError
from starbattle.formats.transcript import stars_among
from starbattle.rules import NAMES
from starbattle.support.arguments import brief
from starbattle.vocabulary import listed

_VARIANT = re.compile(
    r"anti-?knight|knight.?s? move|toroid|torus|cylind|wraps? a?round|\btwins?\b"
    r"|(?:each|every|both|two|and) (?:main|long) diagonals?|(?:falling|rising) diagonal"
    r"|edges are joined|each (?:marked area|numbered (?:row|column|region))|same stars solve"
    r"|one more rule|(?-i:Stars may touch)",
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
_NUMBER = re.compile(
    r"\b(\d+|one|two|three|four|five|six) "
    r"(?:in each|per|(?:star|queen)s?\b(?! (?:may|can|must|are)))"
)
_SPELT = {
    word: str(at) for at, word in enumerate(["one", "two", "three", "four", "five", "six"], 1)
}
_NEGATION = re.compile(r"\b(?:no|not|never|nor|cannot|t)\b")
_TOUCHING = re.compile("touch|adjacen|neighbo|next to")
_ONE_WAY = re.compile("orthogonally|horizontally|vertically|side|edge")
_USUAL_RULES = re.compile(r"\b(?:standard|normal|classic|usual|regular|ordinary|vanilla)\b")
_ANSWER_KEY = re.compile(r"(?:solution|answer) (?:code|key|check)\b.*", re.IGNORECASE)
_UNIT = re.compile("row|col|region")
_FIELD = re.compile(r"(?:extra_?)?rules?|variants?|constraints?")
_GAMES = "queens", "star battle", "star_battle", "starbattle"
_OWN_RULES = [name for name in NAMES if not _UNIT.match(name)]
"""The rules that a record cannot mean otherwise, as it can `rows` or `regions`."""


def doubt_from(words: str) -> str:
    """Return a doubt if a title or a comment names a variant, and otherwise ""."""
    found = _VARIANT.search(words)
    return f"the text says {brief(found[0])}, and so may mean other rules" if found else ""


def check_statement(statement: str) -> str:
    """Refuse a statement of the rules that plainly says more than the usual ones.

    Returns a doubt if any sentence is not known to be harmless, such as one in another language.
    """
    doubt, text = "", _ANSWER_KEY.sub("", re.sub(r"https?://\S+", "", statement))
    counts = {_SPELT.get(it, it) for it in _NUMBER.findall(text.lower().replace("no two", "no"))}
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
        words = sentence.lower()
        is_usual = all(map(_USUAL_WORDS.fullmatch, re.findall(r"[^\W_]+", words)))
        is_rule = _ABOUT_THE_GAME.search(words) or _VARIANT.search(words)
        if _RELAXED.search(words) or (is_rule and (len(counts) > 1 or not is_usual)):
            raise InputError(
                f"its rules may not be the usual ones, and words are not read: {sentence[:200]!r}; "
                "give the puzzle as a grid, or as a record with its rules"
            )
        if not (is_usual and _is_a_usual_rule(words)):
            doubt = f"its rules say {brief(sentence)}, which is not understood"
    return doubt


def _is_a_usual_rule(words: str) -> bool:
    """Whether a sentence of the usual words forbids touching, gives the count, or says nothing."""
    if _TOUCHING.search(words):
        return bool(_NEGATION.search(words) and ("diagonal" in words or not _ONE_WAY.search(words)))
    if "row" in words and "column" in words:
        return not _NEGATION.search(words)
    return bool(_USUAL_RULES.search(words)) or not _ABOUT_THE_GAME.search(words)


def check_fields(fields: Mapping[str, Any], stars: int | None = None) -> str:
    """Refuse a key of `rules` that was not applied. Returns a doubt if a field may mean a rule."""
    doubt = ""
    for name, value in fields.items():
        is_rules = sorted(name.lower()) in (sorted("rule"), sorted("rules"))  # Even if mistyped.
        if value and name in _OWN_RULES:
            doubt = f'{brief(name)} would be applied only inside "rules"'
        elif is_rules or _FIELD.fullmatch(name.lower()):
            for key, setting in value.items() if isinstance(value, dict) else [("", value)]:
                if _is_usual(str(key), setting, stars):
                    continue
                if is_rules and key and not (isinstance(setting, str) and " " in setting):
                    raise InputError(
                        f'{brief(key)} in {brief(name)} cannot be applied: a record\'s "rules" '
                        f'stand beside its "regions", and are {listed(NAMES)}'
                    )
                doubt = f"{brief(name)} has {brief(setting)}, which may mean other rules"
    return doubt


def _is_usual(key: str, setting: Any, stars: int | None) -> bool:
    """Whether an entry in a field about the rules agrees with the usual ones."""
    if count := stars_among([(key, setting)]):
        return stars in (None, count)
    if _TOUCHING.search(key) and isinstance(setting, bool):
        return setting == bool(re.match("no|forbid", key))
    if not setting or key in ("size", "n") or str(setting).lower() in _GAMES:
        return True
    if setting is True:
        return bool(_UNIT.search(key))
    with suppress(InputError):
        return (not key or " " in str(setting)) and not check_statement(str(setting))
    return False
