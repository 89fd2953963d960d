"""Generating variants."""

import json

import pytest
from variants import are_tiles, follows_from_its_units, units_in

import starbattle as sb
from benchmarks.variants import KINDS, block
from starbattle.compiled.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.planner import plans
from starbattle.generation.request import Request
from starbattle.generation.stages.anneal import anneal
from starbattle.propagation.engine import settle
from starbattle.support.limits import Deadline

TWELVE = {name: {"size": n, "stars": k, **more} for name, (n, k, more) in list(KINDS.items())[:12]}
MIXED = {
    "regions listed": {"size": 10, "rules": sb.Rules(regions=[1, None, 3, 2, 2, 0, 3, None, 2, 2])},
    "no total": {"size": 10, "rules": sb.Rules(rows=[2, None] * 5, columns=[2, 2, None, 2, 2] * 2)},
    "three rules": {
        "size": 12,
        "stars": 2,
        "rules": sb.Rules(wrap="both", diagonals=2, areas=[(block(2), 2)]),
    },
    "given twin": {"size": 8, "rules": sb.Rules(twins=[["AABBCCDD"] * 4 + ["EEFFGGHH"] * 4])},
    "by rivals": {"size": 8, "twins": 1, "strategy": "cpsat"},
}
DRAWING = ["AAA.......", "A.........", "AAA.......", "A......#..", *["." * 10] * 6]


def is_connected(cells, shape, wrap):
    left, reached = set(cells), [min(cells)]
    for row, column in reached:
        for down, across in (0, 1), (1, 0), (0, -1), (-1, 0):
            near = (
                (row + down) % shape[0] if wrap == "both" else row + down,
                (column + across) % shape[1] if wrap else column + across,
            )
            if near in left and near not in reached:
                reached.append(near)
    return len(reached) == len(left)


def assert_fit(puzzle):
    """It is unique by the other solver, has whole regions, and needs each rule and each board."""
    rules, stars = puzzle.rules, puzzle.stars
    assert sb.solve(puzzle, "backtrack").solutions == (puzzle.solution,)
    for (kind, _, _), (cells, count) in units_in(puzzle).items():
        if kind == "region":
            assert is_connected(cells, puzzle.regions.shape, rules.wrap)
            assert len(cells) >= 2 * count
    usual = {"diagonals": None, "areas": (), "wrap": None} | (
        {"apart": "king"} if rules.apart == "knight" else {}
    )
    loose = [(puzzle.regions, rules.replace(**{name: value})) for name, value in usual.items()]
    layouts = [puzzle.regions, *rules.twins]
    for dropped in range(len(layouts) if rules.twins else 0):
        first, *others = layouts[:dropped] + layouts[dropped + 1 :]
        loose.append((first, rules.replace(twins=others)))
    for regions, fewer in loose:
        assert fewer == rules or sb.count(sb.Puzzle(regions, stars, rules=fewer), 2) == 2


@pytest.mark.parametrize("kind", TWELVE | MIXED)
def test_each_kind_is_fit_and_has_a_recipe(kind):
    asked = (TWELVE | MIXED)[kind]
    puzzle = sb.generate(**asked, seed=1)
    assert_fit(puzzle)
    assert (puzzle.size, puzzle.rules.replace(twins=())) == (
        asked["size"],
        asked.get("rules", sb.Rules()).replace(twins=()),
    )
    assert sb.regenerate(json.loads(puzzle.to("json"))["recipe"]) == puzzle


@pytest.mark.parametrize("level", [1, 2, 3, 4])
@pytest.mark.parametrize("kind", ["twins, 10/2", "torus, 10/2", "knight, 9/1"])
def test_levels(kind, level):
    puzzle = sb.generate(**TWELVE[kind], level=level, seed=1)
    assert_fit(puzzle)
    assert sb.rate(puzzle).level == level


@pytest.mark.heavy
@pytest.mark.parametrize("kind", TWELVE)
def test_the_steps_of_hard_variants_follow_from_their_units(kind):
    for seed, level in enumerate([3, 4, 4]):
        puzzle = sb.generate(**TWELVE[kind], level=level, seed=seed)
        assert_fit(puzzle)
        for step in sb.explain(puzzle).steps:
            assert follows_from_its_units(step), step.text
            assert are_tiles(puzzle, step.tiles)


def test_an_effort_a_technique_and_no_regions():
    assert 4 <= sb.rate(sb.generate(**TWELVE["diagonals, 10/2"], effort=(4, 6), seed=1)).effort <= 6
    assert (
        "remainder"
        in sb.rate(sb.generate(size=10, twins=1, technique="remainder", seed=1)).techniques
    )
    bare = sb.generate(size=7, rules=sb.Rules(wrap="both"), regionless=True, seed=1)
    assert bare.regionless
    assert_fit(bare)


@pytest.mark.parametrize("asked", [{"twins": 1}, {"rules": sb.Rules(wrap="both")}])
def test_a_template(asked):
    puzzle = sb.generate(template=DRAWING, **asked, seed=1)
    assert_fit(puzzle)
    assert [[label == "A" for label in row] for row in DRAWING] == (puzzle.regions == 0).tolist()
    assert all(layout[3][7] == -1 for layout in [puzzle.regions, *puzzle.rules.twins])
    assert sb.regenerate(puzzle.recipe) == puzzle


def test_rules_that_change_nothing_give_the_classic_puzzle():
    same = sb.generate("hard", rules=sb.Rules(rows=2), twins=0, seed=1)
    assert same.to("json") == sb.generate("hard", seed=1).to("json")


@pytest.mark.parametrize(
    ("size", "stars", "rules", "cause"),
    [
        (8, 2, {"wrap": "columns"}, "no placement .* keeps the rule wrap=columns"),
        (10, 2, {"apart": "knight"}, "no placement .* keeps the rule apart=knight"),
        (10, 2, {"diagonals": 6}, "no placement"),
        (10, 3, {"regions": 1}, "keeps them from touching"),
        (10, 2, {"regions": 3}, "20 stars do not make"),
        (10, 2, {"regions": [2] * 9}, "the rows take 20 stars in all, and the regions only 18"),
        ((10, 15), 3, {}, "cannot take equally many"),
        ((10, 15), 4, {"columns": 2}, "the rows take 40 stars in all, and the columns only 30"),
        (6, 4, {"apart": "none"}, "under two cells for each star"),
        (6, 1, {"wrap": "both", "apart": "none"}, "no puzzle can need the rule wrap"),
        (4, 1, {"twins": [["AAAB", "ACBB", "CCDD", "CCDD"]]}, "no puzzle can need 2 boards"),
        (4, 1, {"twins": [["AABB", "AABB", "CCDD", "CCDD"]]}, "no puzzle can need twin 1"),
    ],
)
def test_impossible_rules(size, stars, rules, cause):
    with pytest.raises(sb.ImpossibleError, match=cause):
        sb.generate(size=size, stars=stars, rules=sb.Rules(**rules), seed=1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--rule wrap", "NAME=VALUE"),
        ("--rule warp=both", "a rule must be"),
        ("--rule rows=1,1", "rows lists 2 counts"),
        ("--rule areas=r1c1", "its cells and its stars"),
        ("--rule areas=r0c1:1", "counted from 1"),
        ("--rule wrap=both --rule wrap=columns", "given twice"),
        ("--rule twins=1", "--twins 1"),
        ("--rule twins=missing.txt", "missing.txt"),
        ("--twins 8", "from 0 to 7"),
        ("--size 10x", "10x15"),
    ],
)
def test_bad_flags(flags, cause, call):
    done = call("generate", *flags.split())
    assert (done.status, cause in done.err) == (2, True), done.err


def test_the_flags_say_what_the_arguments_do(call, tmp_path):
    (tmp_path / "twin.txt").write_text("AABBCCDD\n" * 4 + "EEFFGGHH\n" * 4)
    flags = "--rule twins=twin.txt --rule rows=1,1,1,-,1,1,1,1 --rule areas=r3c3-r2c2+r5c5:1"
    done = call("generate", "--size=8x8", "--seed=1", "--format=json", *flags.split())
    area = [(1, 1), (1, 2), (2, 1), (2, 2), (4, 4)], 1
    rules = MIXED["given twin"]["rules"].replace(rows=[1, 1, 1, None, 1, 1, 1, 1], areas=[area])
    assert sb.parse(done.out) == sb.generate(size=8, rules=rules, seed=1)


def test_a_batch_has_no_repeats():
    batch = list(sb.generate_many(size=5, twins=1, count=20, seed=1))
    assert len({puzzle.canonical() for puzzle in batch}) == 20


@pytest.mark.parametrize("kind", TWELVE)
def test_annealing_keeps_the_facts_that_a_fresh_start_would_find(kind):
    request, job = Request.checked(**TWELVE[kind], seed=1), Job(Deadline())
    plan = next(plans(request))
    draft = Draft(request.size, request.stars, plan.limits, Chance(1))
    for stage in plan.stages[:2]:
        stage.run(draft, job)
    position, solving = draft.position(), plan.stages[2].solving
    for _ in range(30):
        anneal(position, draft, solving, 100, draft.regions.size + 1, job)
        assert settle(fresh := draft.position(), solving.propagators)
        assert (position.decided(True), position.decided(False)) == (
            fresh.decided(True),
            fresh.decided(False),
        )
        assert set(fresh.decided(True)) <= set(draft.puzzle().solution)
