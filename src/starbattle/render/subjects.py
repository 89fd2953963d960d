"""Which scene each kind of value gets."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from itertools import islice
from numbers import Integral
from typing import Any

from starbattle.editing.results import Repair
from starbattle.errors import InputError
from starbattle.explaining.step import Step
from starbattle.game import Game
from starbattle.generation.rival import Rival
from starbattle.puzzle import Puzzle, placed
from starbattle.render import findings
from starbattle.render.board import Style, board_scene
from starbattle.render.overlays import captioned_step_scene, game_scene
from starbattle.render.scene import GALLERY_WIDTH, Scene, gallery
from starbattle.research.findings import (
    Backbone,
    EssentialRegions,
    Givens,
    NearestRival,
    SafeMoves,
    UnavoidableSet,
    UnavoidableSets,
)
from starbattle.solvers.result import Result, Shares
from starbattle.vocabulary import counted

_SCENES: dict[type, Callable[[Any, Style], Scene]] = {
    Puzzle: board_scene,
    Game: game_scene,
    Step: captioned_step_scene,
    Result: findings.result_scene,
    Shares: findings.shares_scene,
    Repair: findings.repair_scene,
    Rival: findings.rival_scene,
    Backbone: findings.backbone_scene,
    NearestRival: findings.nearest_rival_scene,
    UnavoidableSet: findings.unavoidable_set_scene,
    Givens: findings.givens_scene,
    EssentialRegions: findings.essential_regions_scene,
    SafeMoves: findings.safe_moves_scene,
}
_SINGLE = str, bytes, UnavoidableSets, *_SCENES
_MOST_PICTURES, _MOST_SETS = 100, 12

Drawer = Callable[[object, bool], Scene]
"""A function that draws a subject: small if its second argument is true, else at full size."""


def scene_of(subject: object, style: Style) -> Scene:
    if isinstance(subject, UnavoidableSets):
        return _sets_scene(subject, style)
    for kind, scene in _SCENES.items():
        if isinstance(subject, kind):
            return scene(subject, style)
    if _is_placement(subject):
        blank = placed(subject)  # type: ignore[arg-type]
        return game_scene(Game(blank).mark(blank.solution or (), "*"), style)
    raise InputError(f"there is no picture of this {type(subject).__name__}")


def _is_placement(subject: Any) -> bool:
    try:
        kinds = {(len(cell), isinstance(cell[0], Integral)) for cell in subject}
    except (TypeError, LookupError):
        return False
    return kinds == {(2, True)}


def whole_scene(subject: Any, captions: Iterable[object] | None, drawer: Drawer) -> Scene:
    """Draw one subject; or a gallery, given a list or a mapping from captions to subjects."""
    if isinstance(subject, Mapping):
        subject, captions = subject.values(), list(subject) if captions is None else captions
    if isinstance(subject, Iterable) and not isinstance(subject, _SINGLE):
        subject = list(
            subject if isinstance(subject, Sized) else islice(subject, _MOST_PICTURES + 1)
        )
        if not _is_placement(subject):
            return _gallery_scene(subject, captions, drawer)
    scene = drawer(subject, False)
    return scene if captions is None else scene.captioned(_texts(captions, 1)[0])


def _gallery_scene(subjects: Sequence[object], captions: Any, drawer: Drawer) -> Scene:
    if not 1 <= len(subjects) <= _MOST_PICTURES:
        raise InputError(f"a gallery holds 1 to {_MOST_PICTURES} pictures; book sets any number")
    numbers = range(1, len(subjects) + 1)
    texts = _texts(
        map(_caption, numbers, subjects) if captions is None else captions, len(subjects)
    )
    scenes = [
        drawer(each, True).captioned(text, 20) for each, text in zip(subjects, texts, strict=True)
    ]
    return gallery(scenes, GALLERY_WIDTH, counted(len(scenes), "Star Battle board"))


def _caption(number: int, subject: object) -> str:
    seed = (subject.recipe or {}).get("seed") if isinstance(subject, Puzzle) else None
    return f"No. {number}" + ("" if seed is None else f", seed {seed}")


def _texts(captions: Any, wanted: int) -> list[str]:
    """Check the number of captions, and blank out characters that a picture cannot hold."""
    is_one = isinstance(captions, str) or not isinstance(captions, Iterable)
    texts = [str(each) for each in ([captions] if is_one else islice(captions, wanted + 1))]
    if len(texts) != wanted:
        raise InputError(f"give {counted(wanted, 'caption')}: one for each picture")
    return [
        "".join(
            " " if sign != "\n" and unicodedata.category(sign) in ("Cc", "Cs", "Cn") else sign
            for sign in text
        )
        for text in texts
    ]


def _sets_scene(sets: UnavoidableSets, style: Style) -> Scene:
    caption = counted(len(sets), "unavoidable set")
    caption += f", of which these are the first {_MOST_SETS}." if len(sets) > _MOST_SETS else "."
    if not sets:
        return game_scene(Game(sets.puzzle).mark(sets.solution, "*"), style).captioned(caption)
    scenes = [scene_of(each, replace(style, small=True)) for each in sets[:_MOST_SETS]]
    return gallery(scenes, GALLERY_WIDTH, caption).captioned(caption)
