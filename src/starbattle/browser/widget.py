"""The notebook widget. Importing this needs the `notebook` extra."""

from typing import Any

import anywidget
import traitlets

from starbattle.browser.assets import board_data, source
from starbattle.errors import InputError, LimitError
from starbattle.game import Game, a_game
from starbattle.logic.hints import hint
from starbattle.puzzle import Puzzle
from starbattle.render.pictures import draw
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Mark, Record, Verdict, cells_of

_VERDICT_SECONDS = 1
_VERDICTS = {
    Verdict.UNIQUE: "Unique: this is the only solution.",
    Verdict.MULTIPLE: "More than one solution: another has the hollow stars.",
    Verdict.UNSOLVABLE: "No solution.",
    Verdict.UNKNOWN: "Not decided within a second; solve(widget.puzzle) will take its time.",
}


class Widget(anywidget.AnyWidget):
    """A board to play on or to edit. `game` and `puzzle` can be read and set."""

    _esm = source("game.js", "board.js", "widget.js")
    _css = source("board.css")

    auto_notes = traitlets.Bool().tag(sync=True)
    editing = traitlets.Bool().tag(sync=True)
    _board = traitlets.Dict().tag(sync=True)
    _marks = traitlets.Unicode().tag(sync=True)
    _verdict = traitlets.Dict().tag(sync=True)

    def __init__(self, game: Game, colour: bool) -> None:
        super().__init__()
        self._colour, self._puzzle = colour, game.puzzle
        self._earlier: list[Puzzle] = []
        self._later: list[Puzzle] = []
        self.game = game
        self.observe(lambda _: self._judge(), "editing")
        self.on_msg(lambda _, request, __: self._answer(request))

    @property
    def game(self) -> Game:
        return self._game_with(self._marks)

    @game.setter
    def game(self, game: Game | Puzzle) -> None:
        game = a_game(game)
        with self.hold_sync():
            self._puzzle, self._marks = game.puzzle, "".join(game.marks)
            self._board = board_data(game.puzzle, self._colour)
            self._judge()

    @property
    def puzzle(self) -> Puzzle:
        return self._puzzle

    @puzzle.setter
    def puzzle(self, puzzle: Puzzle) -> None:
        self.game = Game(puzzle)

    def _game_with(self, marks: str) -> Game:
        size = self._puzzle.size
        return Game(
            self._puzzle, [marks[start : start + size] for start in range(0, size * size, size)]
        )

    def _answer(self, request: Record) -> None:
        if request["ask"] == "hint":
            self.send(
                {
                    "marks": request["marks"],
                    "step": self._hint(request["marks"], request["ruledOut"]),
                }
            )
        elif request["ask"] == "paint":
            self._paint(request["cell"], request["like"])
        else:
            taken, given = (
                (self._earlier, self._later) if request["back"] else (self._later, self._earlier)
            )
            if taken:
                given.append(self._puzzle)
                self._keeping_marks(taken.pop())

    def _hint(self, marks: str, ruled_out: list[int]) -> Record:
        """Automatic X notes count as made, but are never blamed for the star that caused them."""
        game = self._game_with(marks)
        noted = game.mark((divmod(cell, self._puzzle.size) for cell in ruled_out), Mark.X)
        try:
            step = hint(noted)
            return (step if step.level or not ruled_out else hint(game)).to_record()
        except LimitError as error:
            return {"text": f"No hint: {error}."}

    def _paint(self, cell: int, like: int) -> None:
        regions = self._puzzle.regions.copy()
        if regions.flat[like] in (BLOCKED, regions.flat[cell]):
            return
        regions.flat[cell] = regions.flat[like]
        try:
            painted = Puzzle(regions, self._puzzle.stars)
        except InputError:
            self._verdict = self._verdict | {"text": "A region cannot lose its last cell."}
            return
        self._earlier.append(self._puzzle)
        self._later.clear()
        self._keeping_marks(painted)

    def _keeping_marks(self, puzzle: Puzzle) -> None:
        self.game = Game(
            puzzle, self.game.mark(cells_of(puzzle.regions == BLOCKED), Mark.EMPTY).marks
        )

    def _judge(self) -> None:
        if not self.editing:
            return
        try:
            verdict, found = Oracle(self._puzzle, Deadline(_VERDICT_SECONDS)).decide({})
        except LimitError:
            verdict, found = Verdict.UNKNOWN, ()
        differing = sorted(set(found[0]) ^ set(found[-1])) if found else []
        self._verdict = {"text": _VERDICTS[verdict], "solutions": found, "difference": differing}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Where there is no live kernel, a picture stands in."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {
            "image/svg+xml": draw(self.game, colour=self._colour).svg,
            "text/plain": str(self.game),
        }, metadata
