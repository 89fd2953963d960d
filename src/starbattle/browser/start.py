"""Opening the widget, if its extra is installed."""

from typing import TYPE_CHECKING

from starbattle.game import Game, a_game
from starbattle.puzzle import Puzzle
from starbattle.support.extras import extra

if TYPE_CHECKING:
    from starbattle.browser.widget import Widget


def play(
    game: Game | Puzzle, *, auto_notes: bool = False, editing: bool = False, colour: bool = False
) -> "Widget":
    """A notebook board, whose `game`, `puzzle`, `auto_notes` and `editing` can be read and set."""
    extra("anywidget", "notebook")
    from starbattle.browser.widget import Widget

    widget = Widget(a_game(game), colour)
    widget.auto_notes, widget.editing = auto_notes, editing
    return widget
