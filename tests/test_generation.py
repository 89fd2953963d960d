import json
from collections import Counter
from itertools import combinations, product

import golden
import numpy as np
import pytest
from boards import assert_fit, brute_force

import starbattle as sb
from starbattle.generation.request import GENERATOR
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
        {"generator": GENERATOR, "seed": 1},
        {"generator": GENERATOR, "size": 6, "seed": 1, "new": 1},
    ],
)
def test_a_recipe_that_cannot_be_replayed_is_refused(recipe):
    with pytest.raises(sb.InputError, match="recipe"):
        sb.regenerate(recipe)


@pytest.mark.parametrize("version", [*range(1, GENERATOR), GENERATOR + 1])
def test_a_recipe_of_another_version_is_refused_with_what_to_do(version):
    advice = "later release" if version > GENERATOR else r'starbattle 1\.2 .*"Seeds and recipes"'
    with pytest.raises(sb.InputError, match=advice):
        sb.regenerate({"generator": version, "size": 6, "seed": 1})


@pytest.mark.parametrize("name", golden.REQUESTS)
def test_seeds_are_pinned(name):
    """If this fails, a release needs a new `GENERATOR`: see docs/architecture.md."""
    assert golden.digest(name) == json.loads(golden.FILE.read_text())[name]


@pytest.mark.parametrize(
    ("size", "stars_of", "seeds"),
    [
        (25, lambda seed: sb.place(25, 6, seed=seed), 400),
        (10, lambda seed: sb.generate("hard", seed=seed).solution, 200),
    ],
    ids=["place", "hard"],
)
def test_no_corner_is_favoured(size, stars_of, seeds):
    stars = Counter(cell for seed in range(seeds) for cell in stars_of(seed))
    corners = [stars[cell] for cell in product((0, size - 1), repeat=2)]
    assert 4 * np.var(corners) / np.mean(corners) < 11.3  # Chi-square, at the level of 1%.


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
