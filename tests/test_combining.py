"""Every two options of `generate` combine, unless no puzzle can have both."""

from itertools import combinations

import pytest

import starbattle as sb

DRAWING = ["AAAA......", "AAAA......", *[".........."] * 7, "....#....."]


def no_star_in_the_corner(model, cells):
    model.add(cells[0][9] == 0)


def keeps_the_drawing(puzzle):
    region = puzzle.regions == puzzle.regions[0, 0]
    return region.sum() == region[:2, :4].sum() == 8 and puzzle.regions[9, 4] == -1


def sizes(puzzle):
    return sb.shape(puzzle).sizes


def steps(puzzle):
    return sb.explain(puzzle).steps


def without(puzzle, **rules):
    return sb.Puzzle(puzzle.regions, puzzle.stars, rules=puzzle.rules.replace(**rules))


EASY = {"full unit", "room in a line", "room in a region", "confinement", "own rule"}
OPTIONS = [
    ("level", 2, lambda it: sb.rate(it).level == 2),
    ("effort", (2.5, 5), lambda it: 2.5 <= sb.rate(it).effort <= 5),
    ("technique", "squeeze", lambda it: "squeeze" in sb.rate(it).techniques),
    ("allow", ["squeeze"], lambda it: set(sb.rate(it).techniques) <= EASY | {"squeeze"}),
    ("plain", True, lambda it: all(step.plain for step in steps(it))),
    ("min_region", 6, lambda it: min(sizes(it)) >= 6),
    ("max_region", 16, lambda it: max(sizes(it)) <= 16),
    ("symmetry", "half-turn", lambda it: it.with_regions(it.regions[::-1, ::-1]) == it),
    ("style", "round", lambda it: sb.shape(it).roundness >= 0.72),
    ("style", "winding", lambda it: sb.shape(it).roundness <= 0.7),
    ("template", DRAWING, keeps_the_drawing),
    ("regionless", True, lambda it: it.regionless),
    ("rules", sb.Rules(diagonals=2), lambda it: sb.count(without(it, diagonals=None), 2) == 2),
    ("rules", sb.Rules(wrap="columns"), lambda it: sb.count(without(it, wrap=None), 2) == 2),
    ("twins", 1, lambda it: len(it.rules.twins) == 1 and sb.count(without(it, twins=()), 2) == 2),
    ("strategy", "cpsat", lambda it: True),
    (
        "constraints",
        no_star_in_the_corner,
        lambda it: sb.count(without(it, constraints=None), 2) == 2,
    ),
]
PAIRS = [(one, other) for one, other in combinations(OPTIONS, 2) if one[0] != other[0]]
REFUSED = {
    **{("regionless", it): "no regions to shape" for it in ("min_region", "max_region", "style")},
    ("regionless", "twins"): "twins are layouts of regions",
    ("regionless", "template"): "cannot hold the template's regions",
}


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: "+".join(name for name, *_ in pair))
def test_every_pair_of_options(pair):
    options = {name: value for name, value, _ in pair}
    why = next((why for names, why in REFUSED.items() if options.keys() == set(names)), None)
    if why:
        with pytest.raises(sb.StarBattleError, match=why):
            sb.generate(size=10, seed=1, **options)
        return
    puzzle = sb.generate(size=10, seed=1, time_limit=60, **options)
    assert [name for name, _, holds in pair if not holds(puzzle)] == []
    assert sb.build_model(puzzle).solve().solutions == (puzzle.solution,)


def test_a_drawing_combines_with_a_list_of_counts():
    rows = ["AAA....."] * 2 + ["........"] * 4 + [".....BBB"] * 2
    rules = sb.Rules(regions=(1, 2, 1, 1, 2, 1))
    puzzle = sb.generate(stars=1, template=rows, rules=rules, seed=1)
    assert puzzle.rules.regions == rules.regions
    for drawn in puzzle.regions[:2, :3], puzzle.regions[6:, 5:]:
        assert (puzzle.regions == drawn[0, 0]).sum() == (drawn == drawn[0, 0]).sum() == 6
    assert sb.solve(puzzle, "backtrack").solutions == (puzzle.solution,)
