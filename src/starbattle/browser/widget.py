"""The notebook widget. Importing this needs the `notebook` extra."""

from collections.abc import Iterable
from string import Template
from typing import Any

import anywidget
import traitlets

from starbattle.browser.assets import SCRIPTS, board_data, check_playable, source
from starbattle.browser.editor import Editor
from starbattle.errors import InputError, LimitError, StarBattleError
from starbattle.explaining.hints import hint
from starbattle.game import Game, a_game
from starbattle.generation.options import Seed
from starbattle.puzzle import Puzzle
from starbattle.render.board import Style
from starbattle.render.overlays import game_scene
from starbattle.render.preview import to_img
from starbattle.support.arguments import brief, whole
from starbattle.vocabulary import BLOCKED, Mark, Record, cells_of


class Widget(anywidget.AnyWidget):
    """A board to play on or to edit. `game`, `puzzle` and `locked` can be read and set."""

    _esm = source(*SCRIPTS, "shield.js", "widget.js")
    _css = source("board.css")

    auto_notes = traitlets.Bool().tag(sync=True)
    """Whether the X notes that the stars imply are shown."""
    editing = traitlets.Bool().tag(sync=True)
    """Whether the board is for painting regions, and not for playing."""
    _board = traitlets.Dict().tag(sync=True)
    _marks = traitlets.Unicode().tag(sync=True)
    _dots = traitlets.List(traitlets.Int()).tag(sync=True)
    _verdict = traitlets.Dict().tag(sync=True)
    _checked = traitlets.Dict().tag(sync=True)
    """Under a rule of the user's own: the latest stars, and whether they solve the puzzle."""
    _still = traitlets.Unicode().tag(sync=True)
    """The CSS class of the still picture that stands in for this widget. A live board hides it."""

    def __init__(self, game: Game, colour: bool) -> None:
        super().__init__()
        self._colour, self._still, self._is_shown = colour, f"sb-still-{self.model_id}", False
        self._editor, self._serial = Editor(game.puzzle), 0
        self.game = game
        self.observe(lambda _: self._judge(), "editing")
        self.observe(lambda _: self._renew_still(), ["_marks", "_board"])
        self.observe(lambda _: self._check(), ["_marks", "_board"])
        self._check()
        self.on_msg(lambda _, request, __: self._answer(request))

    @property
    def game(self) -> Game:
        """The puzzle with the player's current marks. Setting it replaces both.

        If the puzzle is the same, its locks and the history of its edits stay.
        """
        return self._game_with(self._marks)

    @game.setter
    def game(self, game: Game | Puzzle) -> None:
        game = a_game(game)
        check_playable(game.puzzle)
        with self.hold_sync(), self.hold_trait_notifications():
            if game.puzzle != self.puzzle:
                self._serial, self._dots, self._editor = self._serial + 1, [], Editor(game.puzzle)
            self._editor.puzzle, self._marks = game.puzzle, "".join(game.marks)
            self._publish()

    @property
    def puzzle(self) -> Puzzle:
        """The board as it now stands, with any edits. Setting it clears the marks."""
        return self._editor.puzzle

    @puzzle.setter
    def puzzle(self, puzzle: Puzzle) -> None:
        self.game = Game(puzzle)

    @property
    def locked(self) -> tuple[int, ...]:
        """The numbers of the regions that painting and `complete` leave as they are."""
        return tuple(sorted({self.puzzle.regions.item(cell) for cell in self._editor.locked}))

    @locked.setter
    def locked(self, regions: Iterable[int]) -> None:
        if not isinstance(regions, Iterable):
            raise InputError(f"locked is a list of regions' numbers, not {brief(regions)}")
        wanted = {whole("a region", region, 0, self.puzzle.regions.max()) for region in regions}
        for region in wanted.symmetric_difference(self.locked):
            self._editor.lock(int((self.puzzle.regions == region).argmax()))
        self._judge()

    def complete(self, *, seed: Seed | None = None, time_limit: float | None = None) -> None:
        """Replace the regions that are not `locked`, so that the puzzle is unique.

        Without a `time_limit`, it gives up after 20 seconds.
        """
        self._editor.complete(seed, time_limit)
        self._publish()

    def _game_with(self, marks: str) -> Game:
        """Make a game from the browser's marks, leaving out any star on a blocked cell.

        That arises when a blocked cell is painted open, gets a star, and is then blocked again.
        """
        size, signs = self.puzzle.regions.shape[1], list(marks)
        for row, column in cells_of(self.puzzle.regions == BLOCKED):
            signs[row * size + column] = signs[row * size + column].replace(Mark.STAR, Mark.EMPTY)
        rows = [
            "".join(signs[start : start + size])
            for start in range(0, self.puzzle.regions.size, size)
        ]
        return Game(self.puzzle, rows)

    def _publish(self) -> None:
        with self.hold_sync():
            self._marks = "".join(self.game.marks)
            self._board = board_data(self.puzzle, self._colour) | {"serial": self._serial}
            self._judge()

    def _check(self) -> None:
        if self.puzzle.rules.constraints:
            stars = [at for at, mark in enumerate(self._marks) if mark == Mark.STAR]
            self._checked = {"stars": stars, "solved": self.game.is_solved}

    def _judge(self) -> None:
        if self.editing:
            self._verdict = self._editor.verdict()

    def _answer(self, request: Record) -> None:
        answer = {"asker": request["asker"], "edited": "edits" in request}
        self.send({"asker": request["asker"], "heard": True})
        try:
            if "edits" in request:
                self._edit(request["edits"])
            else:
                marks = request["marks"]
                answer |= {"marks": marks, "step": {"text": "No hint: it was interrupted."}}
                answer["step"] = self._hint(marks, request["ruledOut"])
        finally:
            self.send(answer)

    def _hint(self, marks: str, ruled_out: list[int]) -> Record:
        """Find a hint for the browser's marks.

        Automatic X notes count as already made, but are never reported as mistakes: the star that
        caused them is.
        """
        game = self._game_with(marks)
        noted = game.mark(
            (divmod(cell, self.puzzle.regions.shape[1]) for cell in ruled_out), Mark.X
        )
        try:
            step = hint(noted)
            return (step if step.level or not ruled_out else hint(game)).to_record()
        except LimitError as error:
            return {"text": f"No hint: {error}."}

    def _edit(self, edits: list[Record]) -> None:
        editor, remark = self._editor, ""
        actions: Record = {
            each.__name__: each
            for each in (editor.paint, editor.lock, editor.travel, editor.complete)
        }
        try:
            for edit in edits:
                try:
                    remark = actions[edit.pop("do")](**edit) or remark
                except StarBattleError as error:
                    remark = f"Not done: {error}."
        except KeyboardInterrupt:
            remark = "Not done: it was interrupted."
        with self.hold_sync():
            self._publish()
            text = "\n".join(filter(None, [remark, self._verdict.get("text")]))
            self._verdict = self._verdict | {"text": text}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return self._picture() | data | {"text/plain": str(self.game)}, metadata

    def _ipython_display_(self) -> None:
        """Display the widget, and a still picture of the game for when the notebook is saved."""
        from IPython.display import display

        data, metadata = super()._repr_mimebundle_() or ({}, {})
        display(data | {"text/plain": ""}, metadata=metadata, raw=True)
        display(self._picture(), raw=True, display_id=self._still)
        self._is_shown = True

    def _renew_still(self) -> None:
        if self._is_shown:
            from IPython.display import update_display

            picture = self._picture()
            update_display(picture, raw=True, display_id=self._still)
            self.send({"still": picture})

    def _picture(self) -> Record:
        image = to_img(game_scene(self.game, Style(self._colour)), has_preview=True)
        html = Template(source("still.html")).substitute(name=self._still, image=image)
        return {"text/html": html, "text/plain": str(self.game)}
