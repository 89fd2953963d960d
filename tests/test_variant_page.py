"""Playing variants in a browser."""

import pytest
from own_rules import distances
from variants import are_near, cells_of, units_in

import starbattle as sb

pytestmark = pytest.mark.heavy

ASKED = {
    "twins": {"size": 8, "twins": 1, "level": 3},
    "torus": {"size": 10, "rules": sb.Rules(wrap="both"), "level": 4},
    "rectangle": {"size": (10, 15), "stars": 3, "rules": sb.Rules(columns=2)},
    "knight": {"size": 9, "stars": 1, "rules": sb.Rules(apart="knight", diagonals=1), "level": 4},
    "own": {"size": 8, "constraints": distances, "level": 3},
    "uncounted": {
        "size": 10,
        "rules": sb.Rules(rows=[2, None] * 5, columns=[2, 2, None, 2, 2] * 2),
    },
}


@pytest.fixture(params=ASKED)
def puzzle(request):
    return sb.generate(**ASKED[request.param], seed=1)


def test_the_solution_wins(puzzle, opened):
    player = opened(puzzle)
    player.click(*puzzle.solution[:-1])
    assert player.status.inner_text() != "Solved!"
    player.click(puzzle.solution[-1])
    assert player.status.inner_text() == "Solved!"
    assert player.cells_with("star") == tuple(
        sorted(puzzle.solution * (1 + len(puzzle.rules.twins)))
    )


def test_hints_mend_a_mistake_and_lead_to_the_end(puzzle, opened):
    player = opened(puzzle, colour=True)
    player.click(next(cell for cell in cells_of(puzzle) if cell not in puzzle.solution))
    player.type("h")
    assert "is wrong" in player.hint.inner_text()
    for _ in range(puzzle.regions.size):
        player.type("a", "h")
        if player.status.inner_text() == "Solved!":
            break
    assert set(player.cells_with("star")) == set(puzzle.solution)


def test_automatic_notes_and_conflicts_obey_the_rules(puzzle, opened):
    player, corner = opened(puzzle), (0, 0)
    player.press("Automatic X")
    player.click(corner)
    full = {
        cell
        for own, stars in units_in(puzzle).values()
        if stars == 1 and corner in own
        for cell in own
    }
    near = {cell for cell in cells_of(puzzle) if are_near(puzzle, corner, cell)}
    assert set(player.cells_with("autoNote")) == (full | near) - {corner}
    player.click(last := max(near))
    assert set(player.cells_with("ring")) == {corner, last}


def test_twins_share_their_marks_and_the_cursor_crosses_a_joined_edge(opened, tab):
    player = opened(sb.generate(size=7, twins=1, rules=sb.Rules(wrap="columns"), seed=1))
    offset = tab.evaluate(
        "JSON.parse(document.getElementById('puzzle').textContent).board.layouts[0].offsets[1][0]"
    )
    player.click((2, offset + 6))
    player.type("ArrowRight", "x")
    assert (player.cells_with("star"), player.cells_with("note")) == (((2, 6),) * 2, ((2, 0),) * 2)
    tab.reload()
    assert player.cells_with("star") == ((2, 6),) * 2


def test_a_full_board_is_solved_only_if_it_keeps_a_rule_of_ones_own(opened):
    puzzle = sb.generate(**ASKED["own"], seed=1)
    rival = next(it for it in sb.solutions(sb.Puzzle(puzzle.regions)) if it != puzzle.solution)
    player = opened(puzzle)
    player.click(*rival)
    assert player.status.inner_text() == f"The stars break this rule: {distances.__doc__}"
    player.type("h")
    assert player.hint.inner_text().endswith(distances.__doc__)


def test_a_page_that_cannot_know_the_solutions_says_so(opened):
    board = sb.Puzzle([[0] * 9] * 9, 1, rules=sb.Rules(constraints=distances))
    player = opened(board)
    player.click(*next(sb.solutions(board)))
    assert "has not been checked" in player.status.inner_text()
