"""Pictures of puzzles, games and results."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from starbattle.explaining.step import Step
from starbattle.game import Game, a_game
from starbattle.puzzle import Puzzle
from starbattle.render.board import Style
from starbattle.render.scene import Scene
from starbattle.render.subjects import scene_of, whole_scene
from starbattle.render.svg import to_svg
from starbattle.research.findings import EssentialRegions
from starbattle.solvers.result import Result
from starbattle.solvers.solve import solve
from starbattle.support.arguments import one_of
from starbattle.support.files import whole_file
from starbattle.support.limits import Deadline
from starbattle.support.showing import Drawable
from starbattle.vocabulary import WORD, Mark, Verdict

SUFFIXES = ".svg", ".png", ".pdf"


@dataclass(frozen=True, repr=False)
class Picture(Drawable):
    """A drawing, as `draw` returns it. A notebook displays it, and it can be saved or plotted."""

    _scene: Scene

    @property
    def svg(self) -> str:
        """The picture as SVG text."""
        return to_svg(self._scene)

    @property
    def png(self) -> bytes:
        """The picture as the bytes of a PNG file."""
        from starbattle.render.axis import to_png

        return to_png(self._scene)

    @property
    def pdf(self) -> bytes:
        """The picture as the bytes of a vector PDF file."""
        from starbattle.render.pdf import to_pdf

        return to_pdf(self._scene)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a file, whose suffix gives the format: `.svg`, `.png` or `.pdf`."""
        suffix = one_of("a picture's suffix", Path(path).suffix.lower(), SUFFIXES)
        data = self.svg.encode() if suffix == ".svg" else self.png if suffix == ".png" else self.pdf
        with whole_file(path) as file:
            file.write(data)

    def plot(self, ax: Any = None) -> Any:
        """Draw on a matplotlib axis, by default the current one, and return that axis."""
        from starbattle.render.axis import plot

        return plot(self._scene, ax)

    def __hash__(self) -> int:
        return hash(self._scene.description)

    def __repr__(self) -> str:
        return f"<Picture: {self._scene.description}>"

    def _picture(self) -> "Picture":
        return self


def draw(
    subject: object,
    *,
    colour: bool = False,
    coordinates: bool | None = None,
    names: bool | None = None,
    solution: bool = False,
    captions: Iterable[object] | None = None,
    time_limit: float | None = None,
) -> Picture:
    """Draw a puzzle, a game, a placement, a step, or any result that is about cells.

    Args:
        subject: What to draw. A list, or a mapping from captions to subjects, makes a gallery.
        colour: Fill the regions with colours.
        coordinates, names: Number the lines, and name the regions. By default that is done where
            the words under the picture use them.
        solution: Solve each puzzle or game, and show its stars; or two solutions, if it has more.
        captions: A caption for each picture.
        time_limit: Seconds for the solving.

    >>> import starbattle as sb
    >>> sb.draw(sb.generate_many("easy", seed=1, count=3), solution=True, captions=["A", "B", "C"])
    <Picture: 3 Star Battle boards>
    """
    deadline = Deadline(time_limit)

    def drawer(each: object, is_small: bool) -> Scene:
        if solution and isinstance(each, Puzzle | Game):
            each = _solved(a_game(each).puzzle, deadline)
        numbered = isinstance(each, Step) if coordinates is None else coordinates
        named = isinstance(each, Step | EssentialRegions) if names is None else names
        return scene_of(each, Style(colour, numbered, named, small=is_small))

    return Picture(whole_scene(subject, captions, drawer))


def _solved(puzzle: Puzzle, deadline: Deadline) -> Game | Result:
    # CP-SAT needs no compiling, but on a large board it takes far longer than backtracking.
    if max(puzzle.regions.shape) > WORD:
        from starbattle.solvers.oracle import Oracle

        verdict, solutions = Oracle(puzzle, deadline).decide({})
        if verdict == Verdict.UNIQUE:
            return Game(puzzle).mark(solutions[0], Mark.STAR)
    with deadline.imposed():
        result = solve(puzzle)
    if result.verdict == Verdict.UNKNOWN:
        raise deadline.error()
    is_unique = result.verdict == Verdict.UNIQUE
    return Game(puzzle).mark(result.solutions[0], Mark.STAR) if is_unique else result
