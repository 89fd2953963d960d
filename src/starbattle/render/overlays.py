"""What is drawn on the board of a game, and of a step."""

from collections.abc import Iterable
from dataclasses import replace

from starbattle.errors import InputError
from starbattle.game import Game
from starbattle.logic.step import FROM_SEARCH, Step
from starbattle.puzzle import Puzzle
from starbattle.render import colours, glyphs
from starbattle.render.board import Style, board_scene
from starbattle.render.scene import INK, Item, Label, Scene
from starbattle.rules import unit_cells
from starbattle.vocabulary import KINDS, Cell, Unit, cells_of, grid_of


def _cells_in(puzzle: Puzzle, units: Iterable[Unit]) -> set[Cell]:
    return {cell for unit in units for cell in cells_of(unit_cells(puzzle.regions, unit))}


def _marks(game: Game) -> list[Item]:
    return [glyphs.crosses(game.notes, colours.CROSS), glyphs.stars(game.stars, INK)]


def game_scene(game: Game, style: Style) -> Scene:
    """Draw a game. A star that breaks a rule is ringed, and an overfull unit is tinted."""
    conflicts = game.conflicts
    crowded = _cells_in(game.puzzle, conflicts.overfull)
    conflicting = sorted({*conflicts.touching, *crowded.intersection(game.stars)})
    over = [
        *_marks(game),
        glyphs.stars(conflicting, colours.ALARM),
        glyphs.rings(conflicting, colours.ALARM),
    ]
    return board_scene(game.puzzle, style, [glyphs.tints(crowded, colours.OVERFULL)], over)


def step_scene(step: Step, game: Game, style: Style) -> Scene:
    """Draw a step on its game.

    The units that need stars are tinted, and their open cells are yellow. The covering units and
    the tiles are outlined. The new marks are bold, and the links of a chain are numbered.
    """
    puzzle, needing = game.puzzle, [unit for unit in step.units if unit not in step.covering]
    is_search = step.technique in FROM_SEARCH
    under = [
        glyphs.tints(_cells_in(puzzle, () if is_search else needing), colours.NEED),
        glyphs.tints(_cells_in(puzzle, step.covering), colours.CONTEXT),
        glyphs.tints(step.cells, colours.EVIDENCE),
    ]
    style = replace(style, faded=True)
    covering = (_cells_in(puzzle, [u for u in step.covering if u.kind == kind]) for kind in KINDS)
    over = [
        *(glyphs.outline(grid_of(cells, puzzle.size), colours.ACCENT) for cells in covering),
        glyphs.boxes(step.tiles, colours.TILE),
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
