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
    """Show a board in a notebook, to play on or to edit. It needs the `notebook` extra.

    Returns a widget whose `game`, `puzzle`, `auto_notes`, `editing` and `locked` can be read and
    set.

    Args:
        game: A puzzle, or a game.
        auto_notes: Show the X notes that the stars imply.
        editing: Start by painting regions, with the verdict and the nearest rival shown.
        colour: Fill the regions with colours.

    >>> import starbattle as sb
    >>> board = sb.play(sb.generate("easy", seed=1), editing=True)
    >>> board.locked = [0, 1]
    >>> board.complete(seed=1)
    >>> sb.solve(board.puzzle).verdict
    'unique'
    """
    extra("anywidget", "notebook")
    from starbattle.browser.widget import Widget

    widget = Widget(a_game(game), colour)
    widget.auto_notes, widget.editing = auto_notes, editing
    return widget
