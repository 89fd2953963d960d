"""What is drawn on the board for each kind of result."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from starbattle.errors import InputError
from starbattle.game import Game
from starbattle.generation.results import Repair, Rival
from starbattle.logic.step import Step
from starbattle.puzzle import Puzzle
from starbattle.render import colours, glyphs
from starbattle.render.board import Style, board_scene
from starbattle.render.scene import INK, Item, Label, Scene
from starbattle.research.results import Backbone
from starbattle.rules import unit_cells
from starbattle.solvers.result import Result, Shares
from starbattle.vocabulary import KINDS, Cell, Unit, cells_of, counted, grid_of


def scene_of(subject: object, style: Style) -> Scene:
    match subject:
        case Puzzle():
            return board_scene(subject, style)
        case Game():
            return game_scene(subject, style)
        case Step(game=Game() as game):
            return step_scene(subject, game, style).captioned(subject.text + _key(subject))
        case Result():
            return _result_scene(subject, style)
        case Backbone():
            return _backbone_scene(subject, style)
        case Shares():
            return _shares_scene(subject, style)
        case Repair():
            return _repair_scene(subject, style)
        case Rival():
            return _rival_scene(subject, style)
    raise InputError(f"there is no picture of this {type(subject).__name__}")


def _cells_in(puzzle: Puzzle, units: Iterable[Unit]) -> set[Cell]:
    return {cell for unit in units for cell in cells_of(unit_cells(puzzle.regions, unit))}


def _marks(game: Game) -> list[Item]:
    return [glyphs.crosses(game.notes, colours.NOTE), glyphs.stars(game.stars, INK)]


def game_scene(game: Game, style: Style) -> Scene:
    """A star that breaks a rule is ringed, and an overfull unit is tinted."""
    conflicts = game.conflicts
    crowded = _cells_in(game.puzzle, conflicts.overfull)
    guilty = sorted({*conflicts.touching, *crowded.intersection(game.stars)})
    over = [*_marks(game), glyphs.stars(guilty, colours.ALARM), glyphs.rings(guilty, colours.ALARM)]
    return board_scene(game.puzzle, style, [glyphs.tints(crowded, colours.TROUBLE)], over)


def step_scene(step: Step, game: Game, style: Style) -> Scene:
    """The units that need stars are tinted, and their open cells yellow. The units that cover them,
    and the tiles, are outlined. The new marks are bold, and a chain is numbered."""
    puzzle, needing = game.puzzle, [unit for unit in step.units if unit not in step.covering]
    is_search = step.level == 5 and not step.cells  # It uses every unit.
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
        glyphs.crosses(step.empty, colours.ACCENT, bold=True),
        glyphs.rings(step.wrong, colours.ALARM),
    ]
    return board_scene(game.puzzle, style, under, over)


def _key(step: Step) -> str:
    parts = {
        "yellow cells need the stars": step.cells and (step.covering or step.tiles),
        "blue outlines are the units that cover them": step.covering,
        "purple boxes are tiles": step.tiles,
    }
    shown = [part for part, is_shown in parts.items() if is_shown and not step.chain]
    return f"\n({'; '.join(shown).capitalize()}.)" if shown else ""


def _solution_scene(
    puzzle: Puzzle, stars: Collection[Cell], changed: Collection[Cell], style: Style
) -> Scene:
    own = sorted(set(stars) & set(changed))
    over = [
        glyphs.stars(stars, INK),
        glyphs.stars(own, colours.ACCENT),
        glyphs.rings(own, colours.ACCENT),
    ]
    return board_scene(puzzle, style, [glyphs.tints(changed, colours.EVIDENCE)], over)


def _result_scene(result: Result, style: Style) -> Scene:
    first, *second = (
        _solution_scene(result.puzzle, stars, result.difference, style)
        for stars in result.solutions or [()]
    )
    if second:
        return first.beside(second[0]).captioned(f"{result.summary}; the ringed stars differ")
    return first.captioned(result.summary)


def _backbone_scene(backbone: Backbone, style: Style) -> Scene:
    over = [glyphs.stars(backbone.stars, INK), glyphs.crosses(backbone.empty, colours.NOTE)]
    scene = board_scene(
        backbone.puzzle, style, [glyphs.tints(backbone.free, colours.EVIDENCE)], over
    )
    return scene.captioned(
        f"The marks hold in every solution; {counted(len(backbone.free), 'cell')} vary."
    )


def _shares_scene(shares: Shares, style: Style) -> Scene:
    """Percentages are written in where the cells are large enough."""
    cells = cells_of(shares.grid > 0)
    under = [glyphs.tints([cell], colours.heat(shares.grid[cell])) for cell in cells]
    over: list[Item] = [glyphs.stars(cells_of(shares.grid == 1), INK)]
    for row, column in cells if shares.puzzle.size <= 25 else ():
        if (share := shares.grid[row, column]) < 1:
            text = "<1" if share < 0.005 else ">99" if share > 0.995 else f"{100 * share:.0f}"
            over.append(Label(column + 0.5, row + 0.63, text, 0.36, INK))
    among = (
        counted(shares.count, "solution")
        if shares.count.exact
        else f"the first {shares.count:,d} solutions"
    )
    return board_scene(shares.puzzle, style, under, over).captioned(
        f"Per cent of {among} with a star in each cell."
    )


def _repair_scene(repair: Repair, style: Style) -> Scene:
    moved = [glyphs.tints(repair.moved, colours.EVIDENCE)]
    rings = glyphs.rings(repair.moved, colours.ACCENT)
    before = board_scene(repair.original, style, moved, [rings])
    after = board_scene(
        repair.puzzle, style, moved, [rings, glyphs.stars(repair.puzzle.solution or (), INK)]
    )
    return before.beside(after).captioned(
        f"Before and after: {counted(len(repair.moved), 'ringed cell')} moved."
    )


def _rival_scene(rival: Rival, style: Style) -> Scene:
    solution = rival.before.solution or ()
    signs = [
        glyphs.stars(solution, INK),
        glyphs.hollow_stars(sorted(set(rival.stars) - set(solution)), colours.ALARM),
    ]
    moved = [glyphs.tints(rival.moved, colours.EVIDENCE)]
    before, after = (
        board_scene(board, style, moved, signs) for board in (rival.before, rival.after)
    )
    return before.beside(after).captioned(
        "The rival's own stars are hollow. The tinted cells change region."
    )
