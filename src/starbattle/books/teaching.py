"""The parts of a book that explain: the worked example, and the hints."""

from collections.abc import Iterator, Sequence
from itertools import islice

from starbattle.books.entries import Entry, in_time
from starbattle.books.passages import Passage
from starbattle.errors import InputError
from starbattle.explaining.explanation import explain
from starbattle.explaining.hints import hint
from starbattle.explaining.step import Step
from starbattle.game import Game
from starbattle.generation.generate import generate
from starbattle.puzzle import Puzzle, is_classic
from starbattle.render.board import Style, board_scene
from starbattle.render.colours import ON_PAPER
from starbattle.render.overlays import game_scene, step_parts
from starbattle.statement import rules_in_full
from starbattle.vocabulary import cell_name

_STYLE = Style(coordinates=True, names=True, quota=False, pixels=18)
_OPENING, _MOST_STEPS = 5, 12
"""An example shows its first steps, and after those the first use of each further technique."""
_COMPARED = 8

_IN_WORDS = (
    "In the words, r2c5 is the cell in row 2 and column 5. A cell is open until it has a star or "
    "an X. A tile is one or more open cells that all touch, so it holds one star at most."
)
_IN_DRAWINGS = (
    "In the drawings, earlier marks are grey, and new ones are black. The shaded cells need the "
    "stars, or are filled by them. Each tile has a box and a letter, and dashes run round the "
    "rows, columns or regions that give room. A ringed star is only supposed. One drawing numbers "
    "the steps that follow from it, with a disc where the last fails. Then each has its own."
)
_KEY = Passage("", _IN_WORDS), Passage("", _IN_DRAWINGS)


def own_example(entries: Sequence[Entry]) -> Puzzle | None:
    """Generate a short puzzle that is like those of the book; None if none of those is classic."""
    alike = [it for it in entries if is_classic(it.puzzle) and not it.puzzle.regionless]
    if not alike:
        return None
    level, printed = max(it.rating.level or 1 for it in alike), {it.puzzle for it in alike}
    size, most = (6, 3) if min(it.puzzle.stars for it in alike) == 1 else (10, 4)
    made = (
        generate(size=size, level=min(level, most), plain=True, seed=seed, progress=False)
        for seed in range(len(printed) + _COMPARED)
    )
    new = islice((puzzle for puzzle in made if puzzle not in printed), _COMPARED)
    return min(new, key=lambda puzzle: len(explain(puzzle).steps), default=None)


def worked_example(puzzle: Puzzle, time_limit: float | None) -> Iterator[Passage]:
    explanation = explain(puzzle, time_limit=time_limit)
    if not explanation.solved:
        raise InputError("a worked example must have just one solution")
    yield from _KEY
    yield Passage("The puzzle", rules_in_full(puzzle), board_scene(puzzle, _STYLE))
    steps, seen, shown = explanation.steps, set[tuple[str, bool]](), list[int]()
    for number, step in enumerate(steps, 1):
        kind = step.technique, bool(step.stars)
        is_wanted = number <= _OPENING or kind not in seen or len(steps) <= _MOST_STEPS
        if is_wanted and len(shown) < _MOST_STEPS:
            later = "" if number - 1 in (0, *shown) else ", further on"
            yield from _passages(f"Step {number}{later}: {step.technique}", step)
            shown.append(number)
        seen.add(kind)
    text = f"After {len(steps)} such steps, every star has its place. No guess was needed."
    end = Game(puzzle).mark(explanation.game.stars, "*")
    yield Passage("The answer", text, game_scene(end, _STYLE))


def hints(entries: Sequence[Entry], time_limit: float | None) -> Iterator[Passage]:
    yield Passage("", "Each hint gives away more as it goes on, so read no further than you need.")
    yield from _KEY
    for entry in entries:
        title, steps = f"Hint for puzzle {entry.number}", _steps_to_the_hardest(entry, time_limit)
        if not steps:
            yield Passage(title, "This puzzle has no hint.")
            continue
        first, key = steps[0], steps[-1]
        assert key.game
        before, after = f"To begin, {first.pointer[0].lower()}{first.pointer[1:]}\n", ""
        if key is not first:
            before += "Easier steps lead to the grey marks. Then comes this one.\n"
        if left := set(entry.answer).difference(key.game.stars, key.stars):
            after = f"\nStill stuck? There is a star at {cell_name(min(left))}."
        yield from _passages(title, key, before, after)


def _steps_to_the_hardest(entry: Entry, time_limit: float | None) -> list[Step]:
    """The steps up to the first of the puzzle's level; or none, if it has no rating in time."""
    game, steps = Game(entry.puzzle), []
    with in_time(time_limit):
        while entry.rating.level and not game.is_solved:
            steps.append(step := hint(game))
            if step.level >= min(entry.rating.level, 4):
                return steps
            game = step.apply(game)
    return []


def _passages(title: str, step: Step, before: str = "", after: str = "") -> Iterator[Passage]:
    """A step between some words, with a passage for each link of a what-if."""
    parts = step_parts(step, _STYLE, ON_PAPER)
    for at, (scene, text) in enumerate(parts):
        text += after if at == len(parts) - 1 else ""
        yield Passage("", text, scene) if at else Passage(title, before + text, scene)
