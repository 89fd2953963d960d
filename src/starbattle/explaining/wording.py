"""The last touches to a step's words: letters for its tiles, and its conclusion in front."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from starbattle.explaining.step import CHOICE, Step
from starbattle.geometry import Tile
from starbattle.propagation.phrases import TILE_MARK, all_named, box_name, cells_named
from starbattle.propagation.sentences import REPEATS, say
from starbattle.vocabulary import Cell, region_name

_CELLS = r" \(r\d+c\d+[-/rc\d]*\)"
_RUN = rf"\b(a){_CELLS}(?:, [a-z]+{_CELLS}){{2,}} and ([a-z]+){_CELLS}(?! plus| \()"
WITH_A_PICTURE = (_RUN, r"\1 to \2"), (_CELLS, "")
"""The patterns that a picture makes needless, each with what takes its place."""
FEW_CELLS = 3
OWN_OPENINGS = CHOICE, "full unit"
"""The techniques whose words need no conclusion in front."""


def tile_letters(tiles: Iterable[Tile]) -> dict[Tile, str]:
    return {tile: region_name(at).lower() for at, tile in enumerate(sorted(set(tiles)))}


def lettered(text: str, tiles: Iterable[Tile]) -> str:
    """Call each tile by its letter. Its cells follow where it is first named."""
    if TILE_MARK not in text:
        return text
    letters = {box_name(tile): letter for tile, letter in tile_letters(tiles).items()}
    parts, seen = text.split(TILE_MARK), set[str]()
    for at, name in enumerate(parts[1::2]):
        parts[2 * at + 1] = letters[name] + ("" if name in seen else f" ({name})")
        seen.add(name)
    return "".join(parts)


def beside_a_picture(text: str) -> str:
    """The words for a reader who sees the lettered tiles."""
    for pattern, shorter in WITH_A_PICTURE:
        text = re.sub(pattern, shorter, text)
    return text


def concluded(step: Step) -> Step:
    """Begin a step with the marks that its argument gives, and say if it is hard."""
    text, pointer = step.text, step.pointer
    marks = {"stars": step.stars, "empty": step.empty}
    marks = {kind: it for kind, it in marks.items() if it and step.technique not in OWN_OPENINGS}
    if len(marks) == 1 and not step.chain:
        text = _without_repeats(text, *next(iter(marks.items())))
    if not step.plain:
        text, pointer = (say("hard", text=it) for it in (text, pointer))
    claims = (say(f"{kind} first", names=all_named(it), cells=it) for kind, it in marks.items())
    return replace(step, text=" ".join([*claims, text]), pointer=pointer)


def _without_repeats(text: str, kind: str, cells: Sequence[Cell]) -> str:
    claim, again = say(f"are {kind}", cells=cells), say(f"{kind} again", cells=cells)
    many = cells_named(cells, "or") if len(cells) > FEW_CELLS else TILE_MARK
    for phrase, shorter in REPEATS.items():
        said = phrase.format(claim=claim, cells=cells_named(cells), many=many)
        text = text.replace(said, shorter.format(again=again))
    return text
