"""What is drawn on the board for each kind of result."""

from collections.abc import Collection
from dataclasses import replace

from starbattle.editing.results import Repair
from starbattle.generation.rival import Rival
from starbattle.puzzle import Puzzle, geometry_of, is_classic
from starbattle.render import colours, glyphs
from starbattle.render.board import Only, Style, board_scene
from starbattle.render.scene import INK, Item, Label, Scene, Shapes
from starbattle.research.findings import (
    Backbone,
    EssentialRegions,
    Givens,
    NearestRival,
    SafeMoves,
    UnavoidableSet,
    difference,
)
from starbattle.solvers.result import Result, Shares
from starbattle.vocabulary import Cell, Solution, cells_of, counted, listed


def _solution_scene(
    puzzle: Puzzle, stars: Solution, changed: Collection[Cell], style: Style, hollow: Solution = ()
) -> Scene:
    own = sorted(set(stars) & set(changed))
    over = [
        glyphs.stars(stars, INK),
        glyphs.stars(own, colours.ACCENT),
        glyphs.rings(own, colours.ACCENT),
        glyphs.hollow_stars(hollow, colours.ALARM),
    ]
    return board_scene(puzzle, style, [glyphs.tints(changed, colours.EVIDENCE)], over)


def result_scene(result: Result, style: Style) -> Scene:
    first, *second = (
        _solution_scene(result.puzzle, stars, result.difference, style)
        for stars in result.solutions or [()]
    )
    if second:
        return first.beside(second[0]).captioned(f"{result.summary}; the ringed stars differ")
    return first.captioned(result.summary)


def backbone_scene(backbone: Backbone, style: Style) -> Scene:
    over = [glyphs.stars(backbone.stars, INK), glyphs.crosses(backbone.empty, colours.CROSS)]
    scene = board_scene(
        backbone.puzzle, style, [glyphs.tints(backbone.free, colours.EVIDENCE)], over
    )
    return scene.captioned(
        f"The marks hold in every solution; {counted(len(backbone.free), 'cell')} vary."
    )


def shares_scene(shares: Shares, style: Style) -> Scene:
    """Draw the shares as a heat map, with percentages if the cells are large enough."""
    cells = cells_of(shares.grid > 0)
    under = [glyphs.tints([cell], colours.heat(shares.grid[cell])) for cell in cells]
    over: list[Item] = [glyphs.stars(cells_of(shares.grid == 1), INK)]
    for row, column in cells if max(shares.grid.shape) <= 25 else ():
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


def repair_scene(repair: Repair, style: Style) -> Scene:
    moved = [glyphs.tints(repair.moved, colours.EVIDENCE)]
    rings = glyphs.rings(repair.moved, colours.ACCENT)
    before = board_scene(repair.original, style, moved, [rings])
    after = board_scene(
        repair.puzzle, style, moved, [rings, glyphs.stars(repair.puzzle.solution or (), INK)]
    )
    cells = counted(len(repair.moved), "ringed cell")
    proof = "; no fewer will do" if repair.exact and repair.moved else ""
    return before.beside(after).captioned(f"Before and after: {cells} moved{proof}.")


def rival_scene(rival: Rival, style: Style) -> Scene:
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


def nearest_rival_scene(rival: NearestRival, style: Style) -> Scene:
    proof = "No other solution is nearer." if rival.exact else "A nearer solution may exist."
    taken, put = difference(rival.solution, rival)
    change = f"The {rival.distance} ringed stars can move to the hollow ones."
    if len(taken) != len(put) or len(taken) == 1:
        change = "Another solution lacks any ringed star, and has any hollow one."
    scene = _solution_scene(rival.puzzle, rival.solution, taken + put, style, put)
    return scene.captioned(f"{change} {proof}")


def unavoidable_set_scene(found: UnavoidableSet, style: Style) -> Scene:
    put = found.replacements[0]
    ways = counted(len(found.replacements), "other arrangement")
    caption = f"{counted(len(found.stars), 'ringed star')}, with {ways}."
    scene = _solution_scene(found.puzzle, found.solution, found.stars + put, style, put)
    return scene.captioned(caption, 20)


def givens_scene(givens: Givens, style: Style) -> Scene:
    over = [
        glyphs.crosses(givens.game.notes, colours.CROSS),
        glyphs.hollow_stars(sorted(set(givens.solution) - set(givens.game.stars)), colours.CROSS),
        glyphs.stars(givens.game.stars, INK),
        glyphs.rings(givens.stars, colours.ACCENT),
    ]
    scene = board_scene(givens.game.puzzle, style, over=over)
    if not givens.stars:
        return scene.captioned("The solution is unique with no further star given.")
    proof = "No fewer will do." if givens.exact else "Fewer may do."
    stars = counted(len(givens.stars), "ringed star")
    return scene.captioned(f"Given the {stars}, the hollow ones follow. {proof}")


def essential_regions_scene(regions: EssentialRegions, style: Style) -> Scene:
    puzzle = regions.puzzle
    cells = [cell for region in regions for cell in cells_of(puzzle.regions == region)]
    under = [Only(0, glyphs.tints(cells, colours.EVIDENCE))]
    over = [glyphs.stars(regions.solution, INK)]
    scene = board_scene(puzzle, replace(style, faded=True), under, over)
    if not regions:
        rest = "rows and columns" if is_classic(puzzle) else "other rules"
        return scene.captioned(f"The {rest} force the solution, with no region.")
    proof = "No fewer will do." if regions.exact else "None can be spared."
    names = listed([puzzle.labels[region] for region in regions])
    return scene.captioned(f"The solution is forced by the tinted regions: {names}. {proof}")


def safe_moves_scene(moves: SafeMoves, style: Style) -> Scene:
    puzzle, geometry, arrows = moves.puzzle, geometry_of(moves.puzzle), []
    for cell, region in moves:
        to = next(near for near in geometry.sides(cell) if puzzle.regions[near] == region)
        arrows += glyphs.arrow(cell, *geometry.move_between(cell, to))
    under = [Only(0, glyphs.tints({cell for cell, _ in moves}, colours.CONTEXT))]
    over = glyphs.stars(moves.solution, INK), Only(0, Shapes(arrows, colours.ACCENT, 0.06))
    return board_scene(puzzle, replace(style, faded=True), under, over).captioned(
        f"{counted(len(moves), 'safe move')}: a cell may join the region that its arrow points to."
    )
