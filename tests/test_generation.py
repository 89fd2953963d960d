import json
from itertools import combinations

import numpy as np
import pytest
from boards import DATA, assert_fit, brute_force
from starbattle.generation.plans import rater_3, version_of, versioned

import starbattle as sb
from starbattle.explaining.techniques import RATER
from starbattle.explaining.what_if import LongWhatIf
from starbattle.generation.request import Request
from starbattle.generation.stages.anneal import Anneal


@pytest.mark.parametrize(
    ("preset", "size", "levels"), [("easy", 6, {1, 2}), ("medium", 8, {3}), ("hard", 10, {4})]
)
def test_presets(preset, size, levels):
    puzzles = [sb.generate(preset, seed=seed) for seed in range(40)]
    for puzzle in puzzles:
        assert_fit(puzzle)
        assert puzzle.size == size
        assert sb.rate(puzzle).level in levels
    assert len({puzzle.canonical() for puzzle in puzzles}) == 40
    assert sb.rate(sb.generate(preset, seed=0, strategy="backtrack")).level in levels


@pytest.mark.parametrize(
    ("size", "stars"),
    [
        (4, 1),
        (5, 1),
        (8, 2),
        (9, 2),
        (12, 2),
        (12, 3),
        (15, 1),
        (20, 2),
        (20, 4),
        (21, 5),
        (25, 6),
        (33, 8),
        (64, 16),
        (36, 3),
        (42, 6),
    ],
)
def test_any_size(size, stars):
    puzzle = sb.generate(size=size, stars=stars, seed=1)
    assert_fit(puzzle)
    assert sb.rate(puzzle).level <= 2


@pytest.mark.parametrize(
    ("size", "stars"), [(4, 1), (6, 1), (8, 1), (9, 2), (10, 2), (14, 3), (17, 4)]
)
@pytest.mark.parametrize("seed", range(3))
def test_both_solvers_meet_the_same_rivals(size, stars, seed):
    one, other = (
        sb.generate(size=size, stars=stars, seed=seed, strategy=name)
        for name in ("cpsat", "backtrack")
    )
    assert one == other
    assert_fit(one)
    assert size > 9 or brute_force(one) == [one.solution]


def test_answers_vary():
    answers = [set(sb.generate(size=17, seed=seed).solution) for seed in range(6)]
    assert np.mean([len(a & b) / len(a) for a, b in combinations(answers, 2)]) < 0.5


@pytest.mark.parametrize("strategy", ["logic", "backtrack"])
@pytest.mark.parametrize(
    ("size", "level"), [(8, 1), (8, 2), (10, 1), (14, 2), (14, 3), (14, 4), (17, 3)]
)
def test_exact_levels(size, level, strategy):
    assert sb.rate(sb.generate(size=size, level=level, seed=2, strategy=strategy)).level == level


@pytest.mark.filterwarnings("ignore::starbattle.UnchartedWarning")
def test_a_level_out_of_reach_ends_in_a_message():
    with pytest.raises(
        sb.BudgetError, match=r"gave up on size 4 with 1 star at level 5 after \d+ attempts"
    ):
        sb.generate(size=4, level=5, seed=1)


@pytest.mark.parametrize("symmetry", ["half-turn", "diagonal"])
@pytest.mark.parametrize(
    "options",
    [
        {"size": 7},
        {"size": 8},
        {"size": 9, "stars": 2},
        {"size": 10, "level": 3},
        {"size": 10, "strategy": "cpsat"},
        {"size": 14},
    ],
    ids=str,
)
def test_symmetric_layouts(symmetry, options):
    puzzle = sb.generate(symmetry=symmetry, seed=3, **options)
    assert (
        sb.Puzzle(
            puzzle.regions.T if symmetry == "diagonal" else puzzle.regions[::-1, ::-1], puzzle.stars
        )
        == puzzle
    )
    assert_fit(puzzle)


@pytest.mark.parametrize(
    ("size", "least", "most"), [(10, 8, 12), (10, 9, 11), (8, 1, 40), (14, 12, 17)]
)
def test_region_sizes(size, least, most):
    sizes = np.bincount(
        sb.generate(size=size, min_region=least, max_region=most, seed=1).regions.ravel()
    )
    assert least <= sizes.min() <= sizes.max() <= most


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"size": 7, "stars": 2}, "at least 8"),
        ({"size": 64, "stars": 17}, "at least 68"),
        ({"size": 10, "min_region": 11}, "cannot all have at least 11"),
        ({"size": 10, "max_region": 9}, "cannot all have at most 9"),
        ({"size": 10, "symmetry": "mirror"}, "never unique"),
        ({"size": 4, "symmetry": "diagonal"}, "no placement"),
    ],
)
def test_impossible_requests(options, reason):
    with pytest.raises(sb.ImpossibleError, match=reason):
        sb.generate(**options)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"size": 257, "stars": 2}, "from 4 to 256"),
        ({"size": 9}, "no usual number"),
        ({"stars": 2}, "give a size"),
        ({"preset": "evil"}, "easy, medium or hard"),
        ({"preset": "hard", "size": 12}, "give a preset, or"),
        ({"level": 6}, "from 1 to 5"),
        ({"seed": -1}, "0 or more"),
        ({"seed": 1.5}, "whole number"),
        ({"strategy": "luck"}, "strategy must be"),
    ],
)
def test_bad_requests(options, reason):
    with pytest.raises(sb.InputError, match=reason):
        sb.generate(**options)


def test_a_request_beyond_the_map_warns_before_it_starts():
    with pytest.warns(sb.UnchartedWarning, match="many minutes"), pytest.raises(sb.TimeLimitError):
        sb.generate(size=64, stars=8, level=5, time_limit=0)


def test_seeds():
    def easy(seed):
        return sb.generate("easy", seed=seed)

    assert easy("042") == easy(42) == easy(np.int64(42))
    assert easy("042").recipe["seed"] == 42
    assert len({easy(seed) for seed in (42, "2a", "42 ", "٤٢", "", "\ud800", 2**80)}) == 7
    drawn = easy(None)
    assert 0 <= drawn.recipe["seed"] < 2**53
    assert easy(drawn.recipe["seed"]) == drawn


@pytest.mark.parametrize(
    "options",
    [{"preset": "hard"}, {"size": 8, "level": 2, "symmetry": "diagonal", "min_region": 3}],
)
def test_a_recipe_makes_its_puzzle_again(options):
    for puzzle in sb.generate_many(seed="text", count=3, **options):
        again = sb.regenerate(json.loads(json.dumps(puzzle.recipe)))
        assert (again, again.recipe) == (puzzle, puzzle.recipe)


@pytest.mark.parametrize(
    "recipe",
    [
        None,
        {"generator": 99, "size": 6, "seed": 1},
        {"generator": 2, "size": 17, "level": 5, "seed": 1},
        {"generator": 3, "size": 10, "level": 3, "seed": 1},
        {"generator": 1, "seed": 1},
        {"generator": 1, "size": 6, "seed": 1, "new": 1},
    ],
)
def test_a_recipe_that_cannot_be_replayed_is_refused(recipe):
    with pytest.raises(sb.InputError, match="recipe"):
        sb.regenerate(recipe)


def golden_lines():
    for line in (DATA / "golden.jsonl").read_text().splitlines():
        options = json.loads(line)["options"]
        is_slow = options.get("size", 0) > (20 if "effort" in options else 64)
        yield pytest.param(line, id=line[:70], marks=[pytest.mark.heavy] if is_slow else [])


@pytest.mark.parametrize("line", list(golden_lines()))
def test_seeds_are_pinned(line):
    """Each line is a preset or a recipe of a released generator, so no line ever changes."""
    golden = json.loads(line)
    options = golden["options"]
    if "generator" in options:
        assert sb.regenerate(options).to("puzzlink") == golden["link"]
    pinned = options.pop("generator", None)
    if pinned in (None, versioned(Request.checked(**options)).generator):
        assert sb.generate(**options).to("puzzlink") == golden["link"]


@pytest.mark.parametrize("stars", [1, 2, 3, 6])
def test_new_puzzles_are_steered_by_todays_rater(stars):
    """A change of rater needs a new generator version, or puzzles would miss what was asked."""
    for band in (5, 9), (9, 11):
        request = Request.checked(size=25, stars=stars, effort=band)
        assert version_of(request).RATER in (rater_3.RATER, rater_3.QUICK_RATER)
    frozen = rater_3.QUICK_RATER
    rated = [each for each in RATER.techniques(stars) if not isinstance(each, LongWhatIf)]
    assert (frozen.version, frozen.exponent) == (RATER.version, RATER.exponent)
    assert list(frozen.techniques(stars)) == rated


def test_the_hash_seed_does_not_matter(run):
    outputs = {
        run("generate", "hard", "--seed", "text", env={"PYTHONHASHSEED": seed}).stdout
        for seed in "12"
    }
    assert len(outputs) == 1
    assert str(sb.generate("hard", seed="text")) in outputs.pop()


def test_progress_and_statistics_do_not_steer():
    reports, stats = [], sb.Statistics()
    puzzle = sb.generate("hard", seed=1, progress=reports.append, stats=stats, time_limit=600)
    assert puzzle == sb.generate("hard", seed=1)
    phases = ["place", "grow", "reshape", "harden", "certify"]
    assert list(dict.fromkeys(report.phase for report in reports)) == list(stats.seconds) == phases
    assert any(report.open_cells for report in reports)
    assert stats.proposals > stats.moves > 0
    assert stats.solver_calls == 2


def test_nothing_is_returned_without_certification(monkeypatch):
    monkeypatch.setattr(Anneal, "run", lambda *_: None)
    with pytest.raises(sb.SolverError, match="CP-SAT finds not unique"):
        sb.generate(size=14, seed=1)


def test_a_text_seed_means_the_same_in_an_ascii_locale(run):
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = run("generate", "--seed", "étoile", "--format", "json", env=locale)
    assert done.stdout == sb.generate(seed="étoile").to("json") + "\n"


@pytest.mark.parametrize(("size", "stars"), [(8, 1), (10, 2)])
def test_few_regions_have_the_least_size(size, stars):
    made = sb.generate_many(size=size, stars=stars, seed=1, count=30)
    assert np.mean([np.equal(sb.shape(puzzle).sizes, 2 * stars) for puzzle in made]) < 0.14


def test_a_large_roomy_board_has_even_regions_and_keeps_its_limits():
    sizes = sb.shape(sb.generate(size=40, stars=4, seed=1, min_region=9, max_region=60)).sizes
    assert 9 <= min(sizes) <= max(sizes) <= 60
    assert np.std(sizes) < 0.55 * 40


@pytest.mark.parametrize("strategy", ["cpsat", "backtrack"])
def test_rivals_finish_what_logic_begins_on_a_loose_board(strategy):
    puzzle = sb.generate(size=18, stars=1, strategy=strategy, seed=1)
    assert sb.solve(puzzle, "backtrack").solutions == (puzzle.solution,)
    assert sb.regenerate(puzzle.recipe) == puzzle
