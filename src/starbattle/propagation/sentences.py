"""Every sentence of an argument. The playable page gets this table too, and fills it in alike.

A field is a text, a number, or a list of units, cells or tiles.

    {units}             names them, as in `rows 1 to 3`; `{Units}` begins a sentence
    {units:its|their}   chooses between the words for one and for several
    {units:those}       refers back to them, as in `those rows`
    {tiles:#}           counts them
    {cells:or}          lists them with `or`

A tile comes out marked. `wording.lettered` then gives it its letter.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from starbattle.propagation.phrases import capital, cells_named, tiles_named, units_named
from starbattle.vocabulary import Cell, Unit

if TYPE_CHECKING:
    from starbattle.propagation.position import Position

_PARTS = {
    "stars": "{count} {count:star|stars}",
    "needs": "{Units} {units:needs|need} {count}{more} {count:star|stars}",
    "takes": "{Units} {units:takes|take} {count}{more} {count:star|stars}",
    "are stars": "{cells} {cells:is a star|are stars}",
    "are empty": "{cells} {cells:is|are} empty",
    "stars first": "{names} {cells:is a star|are stars}.",
    "empty first": "{names} {cells:is|are} empty.",
    "stars again": "{cells:that cell is a star|those cells are stars}",
    "empty again": "{cells:that cell is|those cells are} empty",
    "tiles": "{tiles:#} one-star tiles: {tiles}",
    "one tile": "one tile, with room for one star: {tiles}",
    "neighbours": "The cells {around} are empty: stars never {never}.",
    "the stars": "the {cells:star|stars} at {cells}",
    "cleared": "The cells {around} are empty.",
}
_FULL_UNITS = {
    "overfull": "{Units} would have more than {stars}.",
    "unwanted": "{Units} takes no star, but would have one.",
    "starless": "The cells of {units} are empty: {units:it takes|they take} no star.",
    "full": "The rest of {units} is empty: {units:it has its|they have their} {total:star|stars}.",
}
_ROOM = {
    "need together": "{Units} together need {count}{more} {count:star|stars}",
    "open cells": "{units:its|their} open cells{where}",
    "untouched": "{subject} that it does not {touch}",
    "none left": "no open cell is left{where}",
    "one left": "only one open cell is left{where}",
    "few left": "only {count} open cells are left{where}",
    "few tiles": "{subject} fit in only {tiles}",
    "no packing": "{subject} have no room for {count} stars that do not {touch}",
    "no room": "{premise}, but {lack}.",
    "last cells": "{premise} and {left}, so {stars}.",
    "touches all": "{premise}, and a star at {cells:or} would {touch} all of {subject}. "
    "So {empty}.",
    "tile is a star": "{premise}. {Subject} fit in {tiles:#} tiles: {tiles}. "
    "Each must hold one, so {stars}.",
    "tile is touched": "{premise}. {Subject} fit in {tiles:#} tiles: {tiles}. "
    "Each must hold one, so {empty}: a star there would {touch} all of tile {touched:or}.",
    "cell is needed": "{premise}. If {cells} is empty, then {lack}. So {stars}.",
    "cell is in the way": "{premise}. A star at {cells:or} would leave {units} too little "
    "room{where}. So {empty}.",
    "star inside": "{premise}. Try a star at {cells}: then {count} more must fit, but {lack}. "
    "So {empty}.",
    "star outside": "{premise}. Try a star at {cells}: then {lack}. So {empty}.",
}
_COUNTS = {
    "within": "{premise}, and all {inner:its|their} open cells lie in {outer}",
    "within, but for full regions": "{premise}, and all {inner:its|their} open cells outside full "
    "regions lie in {outer}",
    "count is met": "{within}, which {outer:takes|take} just {count}{more}. So the rest of "
    "{outer:those} is empty{which} {cells}.",
    "count is short": "{within}, which can take only {count}{more}.",
    "count is spent": "{within}, which can take no more.",
    "fin": "A star at {cells:or} would {effect}. {Inner} would then need {stars}{lack}. "
    "So {empty}.",
    "clears around": "clear the cells {around}",
    "clears lines": "clear the rest of {lines}",
    "clears both": "clear the cells {around}, and the rest of {lines}",
    "clears nothing": "count for its line and its region",
    "fin is short": " from {outer} alone, which could take only {count}{more}",
    "fin is spent": " from {outer} alone, which could take none",
    "fin is closed": " and have no open cell",
}
_REMAINDERS = {
    "others fit": "{premise}. {Who} can supply only {count} of them: {shares}",
    "needs only": "{name} needs {count}",
    "fits only": "{name} has room there for only {count}",
    "no others fit": "{premise}. {Who} have no open cell there",
    "the regions": "the regions{board}",
    "the other regions": "apart from {region}, the regions{board}",
    "lie inside": "{Regions} {regions:has|have} no open cell elsewhere, and "
    "{regions:needs|need} {count}",
    "spills": "{Regions} needs {need} and has room elsewhere for only {room}, so it puts at least "
    "{count} there",
    "in all": "That makes {count}",
    "too few": "{count}.",
    "too many": "{count}, which is too many.",
    "all inside": "{count}. So {region} must supply {stars}. That is all that it needs, "
    "so {empty}.",
    "all outside": "{count}. So {region} can put no star there, and {empty}.",
    "rest inside": "{count}. So {region} needs at least {stars} in {lines:those}",
    "none inside": "{count}. So {region} can put no star there. It needs {stars} outside "
    "{lines:those}",
    "rest outside": "{count}. So {region} can put at most {most} there. It needs at least {stars} "
    "outside {lines:those}",
}
_COVERS = {
    "crossing": "{premise}, if a star at {cells:or}, where they overlap, is counted for each. "
    "So {cells:that cell|each of those cells} is covered double below",
    "in tiles": "{premise}. {needing:Its|Their} open cells fit in {tiles}.",
    "in units": "{premise}. {needing:Its|Their} open cells all lie in {covering}, which can "
    "supply at most {taken}.",
    "in units and tiles": "{premise}. Some of {needing:its|their} open cells lie in {covering}, "
    "which can supply at most {taken}. The others fit in {tiles}.",
    "sum": "{taken} + {tiles} = {count}",
    "cover with tiles": "Cover {needing} with tiles.",
    "cover with units": "Cover {needing} with {covering}.",
    "cover with units and tiles": "Cover {needing} with {covering}, and with tiles.",
    "too little": "That is room for only {count}.",
    "just enough": "That is room for just {count}, with none left over.",
    "lone cells": "Each tile holds a star, so {stars}.",
    "outside": "So {covering} must put all {covering:its|their} remaining stars in "
    "{needing:those}. That rules out {cells}.",
    "covered twice": "A star at {cells:or} would use up two places, so "
    "{cells:that cell is|those cells are} empty.",
    "tile is emptied": "Each tile needs its star, so {empty}: a star there would {touch} all of "
    "tile {touched:or}.",
    "more than enough": "That is room for {count}.",
    "loss": "A star at {cells:or} would {ways}. That leaves room for only {count}, "
    "short of {need}.",
    "lost outside": "leave {covering} only {count} to supply",
    "lost all": "leave {covering} nothing to supply",
    "lost inside": "use up two places",
    "lost tiles": "rule out {tiles:tile|tiles} {tiles}",
    "losers": "So {empty}.",
}
_HARD_COVERS = {
    "hard": "This is a hard step. {text}",
    "once": "{names}",
    "twice": "{names} ({things:|each }twice)",
    "times": "{names} ({things:|each }{count} times)",
    "count": "{needing} {units:needs|need} {stars}.",
    "count against": "{needing} {units:needs|need} {stars}, of which {covering} can take {taken}.",
    "lemma": "Lemma {number}. {count}",
    "cited": "The units of lemma {number} need {stars}, of which its cover can take {taken}.",
    "covered": "Covering each open cell as often as it is counted takes {count} "
    "{more}{count:tile|tiles}: {tiles}.",
    "covered already": "Covering each open cell as often as it is counted takes nothing more.",
    "spare": "That is room for {count}, with {spare} to spare.",
    "no spare": "That is room for just {count}.",
    "heavy tiles": "A tile that counts for more than is spare must hold a star, so {stars}.",
    "every tile": "Each tile must hold a star, so {stars}.",
    "waste": "A star at {cells:or} would waste {ways}.",
    "waste outside": "{count} by using room outside the units that need it",
    "waste inside": "{count} by being covered more often than needed",
    "waste tiles": "{count} by {touch}ing all of {tiles:tile|tiles} {tiles}",
    "wasteful": "So {cells:that cell is|those cells are} empty.",
}
_WHAT_IFS = {
    "suppose": "Suppose instead that {cells} is a star.",
    "tile is single": "{cells} {cells:is alone in its tile|are alone in their tiles}, "
    "so {cells:it is a star|they are stars}.",
    "tile is left": "That rules out {lost}, so {stars}.",
    "fills": "{Units} {units:is|are} now full.",
    "try": "Try a star in {home}, and see what becomes of {units}.",
    "refuted": "That is impossible, so {empty}.",
}
_OWN_RULES = {
    "star is at": "The star of {units} is at {cells:or}.",
    "stars are among": "The {count} stars of {units} are among {cells}.",
    "each takes": "{Units} {units:takes|each take} {count} {count:star|stars}.",
    "star breaks the rule": "{given}a star at {cells:or} would {harm}, so {claim}.",
    "rule needs a star": "{given}leaving {cells:or} empty would {harm}, so {claim}.",
    "rule is broken": "{given}the rule cannot be kept.",
}
_REMARKS = {
    "unsolvable": "This puzzle has no solution, whatever the marks.",
    "wrong stars": "The {cells:star|stars} at {cells} {cells:is|are} wrong: "
    "no solution has one there.",
    "wrong notes": "The {cells:X|X notes} at {cells} {cells:is|are} wrong: "
    "every solution has a star there.",
    "clash": "This puzzle has several solutions. Each of your marks is fine on its own, but not "
    "all together{which}.",
    "only the rule": "Your marks would fit but for this rule: {rule}",
    "search": "No short argument was found here. A backtracking search shows that {claim}: "
    "every other choice fails.",
    "choice": "A star at {cells} is a free choice. There is more than one solution from here, and "
    "search found no move that all of them share. Follow one that has this star.",
}
_WITHOUT_A_SOLVER = {
    "touching": "The stars at {cells} {never}. Remove one of them.",
    "too many stars": "There are too many stars in {units}.",
    "dead end": "Your marks cannot all be right. {text}",
    "no shared step": "This puzzle has more than one solution, and no further step was found.",
    "no step": "No further step was found from here.",
}
REPEATS = {
    " So {claim}.": "",
    "shows that {claim}:": "shows it:",
    "{claim}": "{again}",
    ": {cells}.": ".",
    ", including {cells}.": ".",
    " at {many} would": " at any of those cells would",
}
"""What an argument says in the place of each phrase, once its step has begun with the `claim` about
some `cells`. `many` lists them with `or`, if they are more than a few."""
SENTENCES = _PARTS | _FULL_UNITS | _ROOM | _COUNTS | _REMAINDERS | _COVERS | _HARD_COVERS
SENTENCES |= _WHAT_IFS | _OWN_RULES | _REMARKS | _WITHOUT_A_SOLVER

_FIELD = re.compile(r"\{(\w+)(?::([^}]*))?\}")


def say(sentence: str, /, **fields: Any) -> str:
    """Fill in one of the `SENTENCES`."""
    text, parts = _parsed(sentence)
    for name, form, is_capital, after in parts:
        written = _written(fields[name], form)
        text += (capital(written) if is_capital else written) + after
    return text


@cache
def _parsed(sentence: str) -> tuple[str, list[tuple[str, str, bool, str]]]:
    """A sentence's first words; and each field's name, form and case, with the words after it."""
    first, *rest = _FIELD.split(SENTENCES[sentence])
    fields = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return first, [(it.lower(), form or "", not it.islower(), after) for it, form, after in fields]


def _written(value: Any, form: str) -> str:
    count = value if isinstance(value, int) else len(value)
    if "|" in form:
        return form.split("|")[count != 1]
    if isinstance(value, str | int) or form == "#":
        return str(count if form else value)
    first = next(iter(value))
    if form == "those":
        if any(unit.kind != first.kind for unit in value):
            return units_named(value)
        return f"that {first.kind}" if count == 1 else f"those {first.kind}s"
    if isinstance(first, Unit):
        return units_named(value)
    named: Any = tiles_named if isinstance(first[0], tuple) else cells_named
    return str(named(value, form or "and"))


def are_stars(cells: Sequence[Cell]) -> str:
    return say("are stars", cells=cells)


def are_empty(cells: Sequence[Cell]) -> str:
    return say("are empty", cells=cells)


def more(position: "Position", units: Sequence[Unit], need: int) -> str:
    """The word that follows a number of stars, if these units have some already."""
    return " more" if need < position.takes(*units) else ""


def needs(position: "Position", units: Sequence[Unit], need: int, sentence: str = "needs") -> str:
    """Say what units need: `Row 1 needs 2 stars`, or `1 more star` once some are placed."""
    return say(sentence, units=units, count=need, more=more(position, units, need))
