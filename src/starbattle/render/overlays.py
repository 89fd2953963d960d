"""What is drawn on the board of a game, and of a step."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from starbattle.errors import InputError
from starbattle.explaining.step import FROM_SEARCH, Step
from starbattle.explaining.wording import beside_a_picture, tile_letters
from starbattle.game import Game
from starbattle.geometry import Tile
from starbattle.propagation.phrases import units_named
from starbattle.puzzle import Puzzle, geometry_of, units_of
from starbattle.render import colours, glyphs, variants
from starbattle.render.board import Only, Style, board_scene, part_of
from starbattle.render.colours import ON_SCREEN, Palette
from starbattle.render.scene import GALLERY_WIDTH, Item, Scene, gallery
from starbattle.vocabulary import KINDS, Cell, Grid, Unit, cells_of, corners

WHOLE_BOARD, AROUND = 14, 2
"""A link's picture shows a board up to this size whole. Of a larger one it shows the link's cells,
and so many lines round them."""
_LINK_PIXELS = 24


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


def step_scene(
    step: Step, game: Game, style: Style, inks: Palette = ON_SCREEN, before: Sequence[Step] = ()
) -> Scene:
    """Draw a step on its game; or a link of a what-if, after those `before` it.

    The units that need stars are tinted, and their open cells are yellow. The covering units are
    outlined, and so are the tiles, which are lettered. The new marks are bold. Of a whole what-if,
    only the contradiction is tinted, and the links are numbered.
    """
    puzzle, shown = game.puzzle, step.chain[-1] if step.chain else step
    needing = [unit for unit in shown.units if unit not in shown.covering]
    is_search, tiles = step.technique in FROM_SEARCH, () if step.chain else step.tiles
    under: list[Item | Only] = [
        *_tints(puzzle, shown.covering, inks.context),
        *_tints(puzzle, () if is_search else needing, inks.need),
        glyphs.tints(step.cells, inks.evidence),
    ]
    style = replace(style, faded=True)
    covering = ([unit for unit in step.covering if unit.kind == kind] for kind in KINDS)
    over: list[Item | Only] = [
        *(
            Only(board, _outline(inside, inks))
            for units in filter(None, covering)
            for board, inside in _on_each_board(puzzle, units)
        ),
        variants.tile_outlines(tiles, geometry_of(puzzle), inks.tile),
        *_marks(game, inks),
        *_supposed(step.chain or before, inks),
        *_numbers(step.chain, puzzle, inks),
        glyphs.stars(step.stars, inks.new),
        glyphs.bold_crosses(() if step.chain else step.empty, inks.new),
        glyphs.diamonds(step.wrong, colours.MISTAKE),
        *_letters(tiles, {*step.stars, *step.empty}, inks),
    ]
    return board_scene(game.puzzle, style, under, over)


def link_scenes(step: Step, game: Game, style: Style, inks: Palette = ON_SCREEN) -> Iterator[Scene]:
    """A small picture for each link of a what-if after its assumption.

    On a large board, it shows only the part that the link is about.
    """
    style, (height, width) = (
        replace(style, pixels=style.pixels or _LINK_PIXELS),
        game.puzzle.regions.shape,
    )
    for number, link in enumerate(step.chain[1:], 1):
        scene = step_scene(link, game, replace(style, quota=False), inks, step.chain[:number])
        if max(height, width) > WHOLE_BOARD and not game.puzzle.rules.twins:
            cells = link.cells + link.stars or cells_of(units_of(game.puzzle).inside(link.units))
            (top, left), (bottom, right) = corners(cells)
            rows = range(max(top - AROUND, 0), min(bottom + AROUND + 1, height))
            scene = part_of(
                scene, rows, range(max(left - AROUND, 0), min(right + AROUND + 1, width))
            )
        yield scene


def _supposed(links: Sequence[Step], inks: Palette) -> Iterator[Item]:
    yield glyphs.rings(links[0].stars if links else (), inks.new)
    for link in links:
        yield glyphs.hollow_stars(link.stars, inks.supposed)
        yield glyphs.crosses(link.empty, inks.supposed)


def _numbers(chain: Sequence[Step], puzzle: Puzzle, inks: Palette) -> Iterator[Item]:
    """Number each link in the cells that it marks, and the last where room is short."""
    for number, link in enumerate(chain[1:], 1):
        yield from glyphs.link_numbers(link.stars + link.empty, number, inks.supposed)
        if link is chain[-1]:
            lacking = link.cells or cells_of(units_of(puzzle).inside(link.units))
            yield from glyphs.badge(lacking[0], number, inks.tile)


def _letters(tiles: Sequence[Tile], marked: Collection[Cell], inks: Palette) -> Iterator[Item]:
    """Letter each tile, in a cell that as few other tiles hold as can be, and that has no mark."""
    held, used = Counter(cell for tile in tiles for cell in tile), Counter[Cell]()
    for tile, letter in tile_letters(tiles).items():
        cell = min(tile, key=lambda cell: (used[cell], held[cell], cell in marked))
        yield from glyphs.letter(cell, letter, inks.tile, 1 - used[cell] % 2)
        used[cell] += 1


def _outline(inside: Grid, inks: Palette) -> Item:
    if inks.is_dashed:
        return glyphs.dashed(glyphs.outline(inside, inks.new, gap=0.16), 0.4)
    return glyphs.outline(inside, inks.new)


def step_parts(step: Step, style: Style, inks: Palette = ON_SCREEN) -> list[tuple[Scene, str]]:
    """A step's picture with its words; and then each link of a what-if, with its own."""
    if step.game is None:
        raise InputError("there is no picture of a step without its game")
    first, *lines = (
        beside_a_picture(step.text).split("\n") if step.chain else [beside_a_picture(step.text)]
    )
    links = list(link_scenes(step, step.game, style, inks))
    texts = [first, *lines[: len(links)]]
    texts[-1] = " ".join([texts[-1], *lines[len(links) :]])
    return list(zip([step_scene(step, step.game, style, inks), *links], texts, strict=True))


def captioned_step_scene(step: Step, style: Style) -> Scene:
    (main, text), *links = step_parts(step, style)
    scenes = [main.captioned(text, key=_key(step))]
    if not links:
        return scenes[0]
    scenes += (scene.captioned(words, 33) for scene, words in links)
    return gallery(scenes, GALLERY_WIDTH, step.text, first_alone=True)


def _key(step: Step) -> str:
    covering = units_named(step.covering) if step.covering else ""
    parts = {
        "The ring marks the supposed star, and orange marks follow from it. A star rules out its "
        "neighbours, and the rest of any row, column or region that it fills. A mark's number is "
        "that of its step, and the disc is where the last step fails. Each small picture shows one "
        "step, with its new marks in blue.": step.chain,
        "Blue stars and crosses are the conclusion.": step.level > 3 and not step.chain,
        "Yellow shows where stars are needed, and is bright in the open cells that are at "
        "stake.": not step.chain and step.cells and (covering or step.tiles),
        f"Blue lines run round {covering}.": covering,
        "A tile is one or more open cells that all touch, so it holds one star at "
        "most.": step.tiles,
    }
    return " ".join(part for part, is_shown in parts.items() if is_shown)
