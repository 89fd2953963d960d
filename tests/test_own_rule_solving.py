"""Counts, verdicts, steps and proofs under a rule of one's own, against brute force."""

import random
import subprocess
import sys
from functools import cache
from itertools import combinations, permutations

import numpy as np
import pytest
from own_rules import RULES, leaning, no_corner
from page_hints import out_of_order, page_hints
from variants import brute_force, cells_of, near_pairs, units_in

import starbattle as sb


def without(puzzle):
    return sb.Puzzle(puzzle.regions, puzzle.stars, rules=puzzle.rules.replace(constraints=None))


def kept(name, puzzle):
    return [it for it in brute_force(without(puzzle)) if RULES[name][1](it, len(puzzle.regions))]


def grown(name, size, seed, stars=1):
    regions = sb.grow(sb.place(size, stars, seed=seed), seed=seed).regions
    return sb.Puzzle(regions, stars, rules=sb.Rules(constraints=RULES[name][0]))


@cache
def made(name, size=6, seed=1, **options):
    return sb.generate(size=size, constraints=RULES[name][0], seed=seed, **options)


def moved(one, other):
    return len(set(one) - set(other))


@pytest.mark.parametrize("name", RULES)
def test_every_count_and_verdict(name):
    for size, seed in (5, 1), (6, 2), (7, 3), (7, 4):
        puzzle = grown(name, size, seed)
        every = kept(name, puzzle)
        assert sorted(sb.solutions(puzzle)) == every
        assert (sb.count(puzzle), sb.count(puzzle).exact) == (len(every), True)
        verdict = ["unsolvable", "unique", "multiple"][min(len(every), 2)]
        for result in sb.solve(puzzle), sb.solve(puzzle, "backtrack"):
            assert (result.verdict, set(result.solutions) <= set(every)) == (verdict, True)
        for stars in brute_force(without(puzzle)):
            game = sb.Game(puzzle).mark(stars, "*")
            assert game.is_solved == (stars in every) != game.conflicts.own_rule
        if len(every) > 1:
            first, *others = every
            assert set(sb.backbone(puzzle).stars) == set(first).intersection(*others)
            assert sb.nearest_rival(puzzle, first).distance == min(
                moved(first, it) for it in others
            )
            groups = {tuple(sorted(set(first) - set(it))) for it in others}
            least = {it for it in groups if not any(set(part) < set(it) for part in groups)}
            assert {it.stars for it in sb.unavoidable_sets(first, size, board=puzzle)} == least
            enough = (
                given
                for many in range(size)
                for given in combinations(first, many)
                if not any(set(given) <= set(it) for it in others)
            )
            assert len(sb.fewest_givens(puzzle, first).stars) == len(next(enough))


def broken_units(name, game, with_rule=True):
    """Each set of stars that fits the marks and the spacing, with the units that it breaks."""
    puzzle, fillings = game.puzzle, [game.stars]
    pairs, units = near_pairs(puzzle), units_in(puzzle)
    for cell in (cell for cell in cells_of(puzzle) if cell not in game.givens):
        near = {one if other == cell else other for one, other in pairs if cell in (one, other)}
        fillings += [(*stars, cell) for stars in fillings if near.isdisjoint(stars)]
    return [
        (
            set(stars),
            {unit for unit, (own, n) in units.items() if len(own.intersection(stars)) != n},
        )
        for stars in fillings
        if not with_rule or RULES[name][1](sorted(stars), len(puzzle.regions))
    ]


def check_fewest(name, step):
    """The step's units and the rule decide its cell. Fewer units do not, nor do they alone."""
    named = {(unit.kind, unit.index, unit.board) for unit in step.units}
    cell, fillings = min(step.stars or step.empty), broken_units(name, step.game)

    def decide(units, among, cells):
        wrong = (it for stars, it in among if any((c in stars) != bool(step.stars) for c in cells))
        return all(broken & units for broken in wrong)

    assert decide(named, fillings, step.stars or step.empty)
    assert not decide(named, broken_units(name, step.game, False), [cell])
    fillings = [it for it in fillings if (cell in it[0]) != bool(step.stars)]
    for fewer in combinations(units_in(step.game.puzzle), len(named) - 1) if named else ():
        assert not decide(set(fewer), fillings, [cell])


@pytest.mark.parametrize("name", RULES)
def test_every_step(name):
    checked = 0
    puzzles = [made(name, 7, seed, strategy="cpsat") for seed in range(3)]
    for puzzle in *puzzles, *(grown(name, 6, seed) for seed in range(4)):
        explanation, every = sb.explain(puzzle), kept(name, puzzle)
        assert explanation.solved == (len(every) == 1)
        for step in explanation.steps:
            assert all(set(step.stars) <= set(it) and not set(step.empty) & set(it) for it in every)
            if step.technique == "own rule":
                assert RULES[name][0].__doc__ in step.text
                if puzzle.regions.size - len(step.game.givens) <= 20 and step.plain:
                    checked += 1
                    check_fewest(name, step)
        if explanation.solved:
            assert max(step.level for step in explanation.steps) == sb.rate(puzzle).level
    assert checked


def test_the_usual_steps_come_first_and_need_no_rule():
    puzzle = made("leaning", 8, level=3)
    loose = without(puzzle)
    for step in sb.explain(puzzle).steps:
        usual = sb.hint(sb.Game(loose, step.game.marks))
        assert (usual.level > step.level) == (step.technique == "own rule")


def test_the_words_of_a_step():
    rows = ["AAAABBB", "CCAABBB", "CCCDDDB", "EECDDDD", "EEEFFFF", "EEEEFFF", "GGGGFFF"]
    puzzle = sb.Puzzle(rows, rules=sb.Rules(constraints=leaning))
    step = next(it for it in sb.explain(puzzle).steps if it.technique == "own rule")
    assert step.text == (
        f"r1c5, r1c6 and r1c7 are empty. {leaning.__doc__} With no star at r7c5, r7c6 or r7c7, "
        "a star at r1c5, r1c6 or r1c7 would break the rule, so those cells are empty."
    )
    assert step.gently().text == f"Look at region B, with this rule in mind: {leaning.__doc__}"


def test_an_explanation_says_when_the_last_stars_break_the_rule():
    puzzle = made("parity")
    rival = next(it for it in brute_force(without(puzzle)) if it != puzzle.solution)
    last = sb.explain(sb.Game(puzzle).mark(rival, "*")).steps[-1]
    assert (last.technique, last.text.endswith("the rule cannot be kept.")) == (
        "contradiction",
        True,
    )


def test_the_rule_gives_a_board_without_regions_a_level_3():
    assert sb.rate(made("distances", 8, level=3, regionless=True)).level == 3


def test_a_rating_depends_on_what_the_rule_means_and_not_on_how_it_is_written():
    def by_clauses(model, cells):
        for bottom, top in permutations(range(8), 2):
            if bottom < top:
                model.add_bool_or(~cells[0][top], ~cells[-1][bottom])

    def backwards(model, cells):
        for bottom, top in reversed(list(combinations(range(8), 2))):
            model.add_implication(cells[-1][bottom], ~cells[0][top])

    one, other = (
        sb.generate(size=8, constraints=it, level=3, seed=2) for it in (by_clauses, backwards)
    )
    assert np.array_equal(one.regions, other.regions)
    assert sb.rate(one) == sb.rate(other)


@pytest.mark.parametrize("name", ["leaning", "parity", "no_corner"])
def test_a_hint_finds_a_mistake_that_breaks_only_the_rule(name):
    puzzle = made(name)
    rival = next(it for it in brute_force(without(puzzle)) if it != puzzle.solution)
    game = sb.Game(puzzle).mark(rival, "*")
    step = sb.hint(game)
    assert (step.technique, set(step.wrong)) == ("mistake", set(rival) - set(puzzle.solution))
    assert step.text.endswith(RULES[name][0].__doc__)
    assert page_hints([game])[0].text == step.text


@pytest.mark.parametrize("name", ["leaning", "distances", "no_three"])
def test_hints_hold_for_a_player_who_goes_out_of_order(name):
    puzzle = made(name, 8, level=3)
    games = out_of_order(puzzle, puzzle.solution, name, 6)
    games += [it.game for it in sb.explain(puzzle).steps if it.technique == "own rule"]
    steps = page_hints(games)
    for step in *steps, *map(sb.hint, games):
        assert step.stars or step.empty
        assert set(step.stars) <= set(puzzle.solution) - set(step.empty)
        assert not set(step.empty) & set(puzzle.solution)
    assert "search" not in {step.technique for step in steps} >= {"own rule"}


def checked(certificate, folder):
    certificate.save(folder)
    done = subprocess.run(
        [sys.executable, "-I", folder / "check.py"], capture_output=True, text=True
    )
    return done.stdout.strip() or done.stderr.strip()


@pytest.mark.parametrize("name", sorted(RULES.keys() - {"intervals"}))
def test_certificates(name, tmp_path):
    puzzle = made(name, 7)
    assert checked(sb.prove(puzzle), tmp_path) == "VERIFIED: unique"
    assert sb.load(tmp_path / "puzzle.json") == puzzle
    for seed in range(2):
        board = grown(name, 6, seed)
        verdict = sb.solve(board).verdict
        assert checked(sb.prove(board, any_verdict=True), tmp_path) == f"VERIFIED: {verdict}"


def test_a_certificate_refuses_what_it_cannot_put_in_clauses():
    with pytest.raises(sb.FormatError, match="is not put in clauses"):
        sb.prove(made("intervals", 7))


def test_a_certificate_does_not_pass_for_a_rival_that_breaks_the_rule(tmp_path):
    puzzle = made("leaning")
    rival = next(it for it in brute_force(without(puzzle)) if it != puzzle.solution)
    true = sb.prove(puzzle)
    false = sb.Certificate(true.puzzle, true.cnf, "", rival=rival, values=true.values * 2)
    assert checked(false, tmp_path) == "NOT VERIFIED: a solution breaks the rule"


@pytest.mark.parametrize("name", ["distances", "at_least", "outside_clue"])
def test_repair_and_reshaping(name):
    chance = random.Random(name)
    for seed in chance.sample(range(99), 3):
        board = grown(name, 7, seed)
        assert len(kept(name, sb.repair(board, seed=1).puzzle)) == 1
        if kept(name, board):
            assert len(kept(name, sb.reshape(board, seed=1))) == 1


def test_an_estimate_agrees_with_plain_sampling():
    rules = sb.Rules(constraints=no_corner)
    counts = np.array(
        [len(kept("no_corner", it)) for it in sb.sample_layouts(5, count=1500, seed=1)]
    )
    found = sb.estimate(5, rules=rules, seed=1)
    assert found.unique.value == pytest.approx(np.mean(counts == 1), rel=0.25)
    assert found.solvable.value == pytest.approx(np.mean(counts > 0), rel=0.25)
    assert found.solvable.high < sb.estimate(5, seed=1).solvable.low
    for puzzle in sb.sample_unique(6, count=5, rules=rules, seed=1):
        assert (puzzle.rules, kept("no_corner", puzzle)) == (rules, [puzzle.solution])


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("level", [None, 3])
def test_a_generated_puzzle_needs_its_rule(name, level):
    puzzle = made(name, 8, level=level)
    assert kept(name, puzzle) == [puzzle.solution]
    assert len(brute_force(without(puzzle))) > 1
    assert sb.rate(puzzle).level in ([level] if level else [1, 2])


def test_the_rule_may_be_given_in_either_place_but_not_in_both():
    rules = sb.Rules(constraints=leaning)
    assert sb.generate(size=6, rules=rules, seed=1).recipe == made("leaning").recipe
    with pytest.raises(sb.InputError, match="given twice"):
        sb.generate(size=6, rules=rules, constraints=leaning)


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (
            lambda model, cells: model.add(sum(cells[0]) == 3),
            "no placement .* keeps the constraints",
        ),
        (lambda model, cells: model.add(sum(cells[0]) <= 1), "no puzzle can need the rule constr"),
        (lambda model, cells: None, "no puzzle can need the rule constraints"),
    ],
)
def test_a_rule_that_nothing_keeps_or_nothing_breaks(add, message):
    with pytest.raises(sb.ImpossibleError, match=message):
        sb.generate(size=8, constraints=add, seed=1)


@pytest.mark.parametrize("size", [10, 17])
def test_a_sum_that_no_placement_has_is_refused(size):
    def odd(model, cells):
        model.add(sum(cells[:, :].flat) == 2 * model.new_int_var(0, 99, "") + 1)

    with pytest.raises(sb.ImpossibleError, match="keeps the constraints"):
        sb.generate(size=size, constraints=odd, time_limit=30)


def test_a_symmetric_rule_on_a_symmetric_layout():
    puzzle = made("no_corner", 8, symmetry="half-turn")
    assert (sb.count(puzzle), sb.count(without(puzzle), 2)) == (1, 2)
    with pytest.raises(sb.ImpossibleError, match="has this symmetry"):
        sb.generate(
            size=8,
            constraints=lambda m, c: m.add_exactly_one(c[::7, ::7].flat),
            symmetry="half-turn",
        )


def test_batches_and_the_command(call, tmp_path):
    (tmp_path / "mine.py").write_text(
        'def left(model, cells):\n    "The first star is on the left"\n'
        "    model.add(sum(cells[0][:3]) == 1)\n"
    )
    path, rule = tmp_path / "batch.jsonl", f"--constraints={tmp_path / 'mine.py'}:left"
    for count in 2, 3:
        call(
            "generate",
            "--size=6",
            rule,
            "--seed=1",
            f"--count={count}",
            "--format=json",
            "-o",
            path,
        )
    stored = sb.load_all(path)
    assert stored[0].rules.constraints.words == "The first star is on the left."
    assert stored == list(sb.generate_many(size=6, rules=stored[0].rules, count=3, seed=1, jobs=2))
    assert "cannot hold" in call("generate", "--size=6", rule, "--format=grid").err
    assert "give it once" in call("generate", rule, rule).err
    assert "no function" in call("generate", f"{rule}most").err
    rival = next(it for it in sb.solutions(without(stored[0])) if it != stored[0].solution)
    answer = call("check", "-", stdin=sb.Game(stored[0]).mark(rival, "*").to("json"))
    assert (answer.status, "break this rule: The first star" in answer.out) == (1, True)
