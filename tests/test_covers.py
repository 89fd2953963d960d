"""The short cuts on the way to a cover change nothing."""

import pytest
from boards import named

import starbattle as sb
from starbattle.explaining.covers.relaxation import Relaxation
from starbattle.explaining.covers.technique import Covers
from starbattle.explaining.path import Path
from starbattle.explaining.techniques import RATER
from starbattle.propagation.masks import MaskPosition
from starbattle.support.limits import Deadline


def ask_the_simplex_method_everything(monkeypatch):
    def relaxed(covers, path):
        return Relaxation(path.position, covers.tile_weight, path.check)

    monkeypatch.setattr(Covers, "relaxed", relaxed)


def rounds(puzzle):
    position = MaskPosition(puzzle.regions, puzzle.stars)
    path = Path(position, RATER.techniques(puzzle.stars).up_to(4), Deadline())
    return [(it.technique.name, it.effort, position.open_cells) for it in path.rounds()]


def test_a_program_that_rounding_has_spoilt_is_started_again(monkeypatch):
    from starbattle.compiled import simplex

    puzzle, pushes, push = named("drifting"), [], simplex.push
    ask_the_simplex_method_everything(monkeypatch)
    sound = rounds(puzzle)

    def spoiling(program, *arguments):
        pushes.append(program.least_pivot)
        if len(pushes) == 40:
            program.rates[:] *= 1.5
            program.value[0] += 0.25
        return push(program, *arguments)

    monkeypatch.setattr(simplex, "push", spoiling)
    assert rounds(puzzle) == sound
    assert len(set(pushes)) == 2


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("size", "effort"), [(10, 6), (14, 7.5)])
def test_the_short_cuts_of_a_rating_decide_the_same_cells(size, effort, seed, monkeypatch):
    puzzle = sb.generate(size=size, effort=(effort, None), seed=seed)
    quick = rounds(puzzle)
    ask_the_simplex_method_everything(monkeypatch)
    assert quick == rounds(puzzle)
    assert "cover" in [name for name, *_ in quick]
