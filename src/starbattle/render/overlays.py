"""What is drawn on the board of a game, and of a step."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from starbattle.errors import InputError
from starbattle.game import Game
from starbattle.logic.step import FROM_SEARCH, Step
from starbattle.puzzle import Puzzle, geometry_of, units_of
from starbattle.render import colours, glyphs, variants
from starbattle.render.board import Only, Style, board_scene
from starbattle.render.scene import INK, Item, Label, Scene
from starbattle.vocabulary import KINDS, Grid, Unit, cells_of


def _on_each_board(puzzle: Puzzle, units: Collection[Unit]) -> Iterator[tuple[int, Grid]]:
    """The cells of some units on each board. A region shows only on its own."""
    every = units_of(puzzle)
    for board in range(len(every.layouts)):
        yield board, every.inside(unit for unit in units if unit.board in (None, board))


def _tints(puzzle: Puzzle, units: Collection[Unit], colour: str) -> list[Only]:
    parts = _on_each_board(puzzle, units)
    return [Only(board, glyphs.tints(cells_of(inside), colour)) for board, inside in parts]


def _marks(game: Game) -> list[Item]:
    return [glyphs.crosses(game.notes, colours.CROSS), glyphs.stars(game.stars, INK)]


def game_scene(game: Game, style: Style) -> Scene:
    """Draw a game. A star that breaks a rule is ringed, and an overfull unit is tinted."""
    conflicts = game.conflicts
    crowded = units_of(game.puzzle).inside(conflicts.overfull)
    conflicting = sorted({*conflicts.touching, *filter(crowded.item, game.stars)})
    over = [
        *_marks(game),
        glyphs.stars(conflicting, colours.ALARM),
        glyphs.rings(conflicting, colours.ALARM),
    ]
    return board_scene(
        game.puzzle, style, _tints(game.puzzle, conflicts.overfull, colours.OVERFULL), over
    )


def step_scene(step: Step, game: Game, style: Style) -> Scene:
    """Draw a step on its game.

    The units that need stars are tinted, and their open cells are yellow. The covering units and
    the tiles are outlined. The new marks are bold, and the links of a chain are numbered.
    """
    puzzle, needing = game.puzzle, [unit for unit in step.units if unit not in step.covering]
    is_search = step.technique in FROM_SEARCH
    under: list[Item | Only] = [
        *_tints(puzzle, () if is_search else needing, colours.NEED),
        *_tints(puzzle, step.covering, colours.CONTEXT),
        glyphs.tints(step.cells, colours.EVIDENCE),
    ]
    style = replace(style, faded=True)
    covering = ([unit for unit in step.covering if unit.kind == kind] for kind in KINDS)
    over: list[Item | Only] = [
        *(
            Only(board, glyphs.outline(inside, colours.ACCENT))
            for units in filter(None, covering)
            for board, inside in _on_each_board(puzzle, units)
        ),
        variants.tile_outlines(step.tiles, geometry_of(puzzle), colours.TILE),
        *_marks(game),
    ]
    for number, link in enumerate(step.chain):
        over += [
            glyphs.hollow_stars(link.stars, colours.ALARM),
            glyphs.crosses(link.empty, colours.ALARM),
        ]
        for row, column in (link.stars or link.empty) if number else ():
            over.append(Label(column + 0.8, row + 0.9, str(number), 0.3, colours.ALARM))
    over += [
        glyphs.stars(step.stars, colours.ACCENT),
        glyphs.bold_crosses(step.empty, colours.ACCENT),
        glyphs.diamonds(step.wrong, colours.MISTAKE),
    ]
    return board_scene(game.puzzle, style, under, over)


def captioned_step_scene(step: Step, style: Style) -> Scene:
    if step.game is None:
        raise InputError("there is no picture of a step without its game")
    return step_scene(step, step.game, style).captioned(step.text + _key(step))


def _key(step: Step) -> str:
    parts = {
        "yellow cells need the stars": step.cells and (step.covering or step.tiles),
        "blue outlines are the units that cover them": step.covering,
        "purple boxes are tiles": step.tiles,
    }
    shown = [part for part, is_shown in parts.items() if is_shown and not step.chain]
    return f"\n({'; '.join(shown).capitalize()}.)" if shown else ""
