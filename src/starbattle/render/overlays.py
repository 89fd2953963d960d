"""What is drawn on the board of a game, and of a step."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from starbattle.errors import InputError
from starbattle.explaining.step import FROM_SEARCH, Step
from starbattle.game import Game
from starbattle.propagation.phrases import units_named
from starbattle.puzzle import Puzzle, geometry_of, units_of
from starbattle.render import colours, glyphs, variants
from starbattle.render.board import Only, Style, board_scene
from starbattle.render.colours import ON_SCREEN, Palette
from starbattle.render.scene import Item, Scene
from starbattle.vocabulary import KINDS, Grid, Unit, cells_of


def _on_each_board(puzzle: Puzzle, units: Collection[Unit]) -> Iterator[tuple[int, Grid]]:
    """The cells of some units on each board. A region shows only on its own."""
    every = units_of(puzzle)
    for board in range(len(every.layouts)):
        yield board, every.inside(unit for unit in units if unit.board in (None, board))


def _tints(puzzle: Puzzle, units: Collection[Unit], colour: str) -> list[Only]:
    parts = _on_each_board(puzzle, units)
    return [Only(board, glyphs.tints(cells_of(inside), colour)) for board, inside in parts]


def _marks(game: Game, inks: Palette = ON_SCREEN) -> list[Item]:
    return [glyphs.crosses(game.notes, inks.note), glyphs.stars(game.stars, inks.star)]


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
    scene = board_scene(
        game.puzzle, style, _tints(game.puzzle, conflicts.overfull, colours.OVERFULL), over
    )
    return scene.captioned("The stars break the last rule.") if conflicts.own_rule else scene


def step_scene(step: Step, game: Game, style: Style, inks: Palette = ON_SCREEN) -> Scene:
    """Draw a step on its game.

    The units that need stars are tinted, and their open cells are yellow. The covering units and
    the tiles are outlined. The new marks are bold. Of a what-if, only the contradiction is tinted
    and outlined, and the links are numbered.
    """
    puzzle, shown = game.puzzle, step.chain[-1] if step.chain else step
    needing = [unit for unit in shown.units if unit not in shown.covering]
    is_search = step.technique in FROM_SEARCH
    under: list[Item | Only] = [
        *_tints(puzzle, shown.covering, inks.context),
        *_tints(puzzle, () if is_search else needing, inks.need),
        glyphs.tints(step.cells, inks.evidence),
    ]
    style = replace(style, faded=True)
    covering = ([unit for unit in shown.covering if unit.kind == kind] for kind in KINDS)
    over: list[Item | Only] = [
        *(
            Only(board, _outline(inside, inks))
            for units in filter(None, covering)
            for board, inside in _on_each_board(puzzle, units)
        ),
        variants.tile_outlines(shown.tiles, geometry_of(puzzle), inks.tile),
        *_marks(game, inks),
        *_chain(step.chain, puzzle, inks),
        glyphs.stars(step.stars, inks.new),
        glyphs.bold_crosses(() if step.chain else step.empty, inks.new),
        glyphs.diamonds(step.wrong, colours.MISTAKE),
    ]
    return board_scene(game.puzzle, style, under, over)


def _chain(chain: Sequence[Step], puzzle: Puzzle, inks: Palette) -> Iterator[Item]:
    """Number each link in the cells that it marks, and the last where room is short."""
    if not chain:
        return
    *links, end = chain
    tiles = sorted({tile for link in links for tile in link.tiles if tile[1:]} - {*end.tiles})
    yield replace(variants.tile_outlines(tiles, geometry_of(puzzle), inks.supposed), width=0.02)
    yield glyphs.rings(chain[0].stars, inks.new)
    for number, link in enumerate(links):
        yield glyphs.hollow_stars(link.stars, inks.supposed)
        yield glyphs.crosses(link.empty, inks.supposed)
        yield from glyphs.link_numbers(
            link.stars + link.empty if number else (), number, inks.supposed
        )
    lacking = end.cells or cells_of(units_of(puzzle).inside(end.units))
    yield from glyphs.badge(lacking[0], len(links), inks.tile)


def _outline(inside: Grid, inks: Palette) -> Item:
    if inks.is_dashed:
        return glyphs.dashed(glyphs.outline(inside, inks.new, gap=0.16), 0.4)
    return glyphs.outline(inside, inks.new)


def captioned_step_scene(step: Step, style: Style) -> Scene:
    if step.game is None:
        raise InputError("there is no picture of a step without its game")
    return step_scene(step, step.game, style).captioned(step.text, key=_key(step))


def _key(step: Step) -> str:
    shown = step.chain[-1] if step.chain else step
    covering = units_named(shown.covering) if shown.covering else ""
    parts = {
        "The ring marks the supposed star. Orange marks follow from it, each by the step whose "
        "number it bears: a star rules out its neighbours, and the rest of any row, column or "
        "region that it fills. Yellow and purple show where the last step fails.": step.chain,
        "Blue stars and crosses are the conclusion.": step.level > 3 and not step.chain,
        "Yellow shows where stars are needed, and is bright in the open cells.": not step.chain
        and (shown.cells and (covering or shown.tiles)),
        f"Blue lines run round {covering}.": covering,
        "A tile is one or more open cells that all touch, so it holds one star at most. A dash "
        "joins two of its corners, and slashes list its cells.": step.tiles,
    }
    return " ".join(part for part, is_shown in parts.items() if is_shown)
