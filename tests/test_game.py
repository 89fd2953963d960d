import pytest
from boards import BLOCKED, UNIQUE, UNIQUE_STARS, stripes

import starbattle as sb


def test_a_cell_goes_round_and_the_old_game_stays():
    games = [sb.Game(UNIQUE)]
    for _ in range(3):
        games.append(games[-1].cycle(0, 3))
    assert [game[0, 3] for game in games] == [".", "*", "x", "."]
    assert games[0] == games[3] != games[1]


def test_notes_do_not_matter_to_being_solved():
    game = sb.Game(UNIQUE).mark(UNIQUE_STARS, sb.Mark.STAR)
    assert game.is_solved
    assert game.mark([(0, 0)], "x").is_solved
    assert not game.cycle(0, 1).is_solved
    assert not game.cycle(3, 0).is_solved


@pytest.mark.parametrize("down", [-1, 0, 1])
@pytest.mark.parametrize("across", [-1, 0, 1])
def test_stars_touch_in_all_eight_directions_and_no_further(down, across):
    def touching(distance):
        stars = [(4, 4), (4 + down * distance, 4 + across * distance)]
        return sb.Game(stripes(10, 2)).mark(stars, "*").conflicts.touching

    assert len(touching(1)) == (2 if down or across else 0)
    assert touching(2) == ()


def test_overfull_units_are_named():
    conflicts = sb.Game(UNIQUE, ["*.*.", "....", "....", "*..."]).conflicts
    assert conflicts.overfull == (sb.Unit("row", 0), sb.Unit("column", 0), sb.Unit("region", 0))
    assert conflicts
    assert not sb.Game(UNIQUE).conflicts


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (lambda game: game.cycle(0, 2), "r1c3 is blocked"),
        (lambda game: game.cycle(-1, 0), "from 0 to 3"),
        (lambda game: game.cycle(0, 4), "from 0 to 3"),
        (lambda game: game.mark([(0, 0)], "o"), "a mark must be"),
        (lambda game: sb.Game(game.puzzle, ["...."]), "4 strings of 4"),
        (lambda game: sb.Game(game.puzzle, ["..?."] * 4), "not '\\?'"),
        (lambda game: sb.Game("AAAB"), "expected a Puzzle"),
    ],
)
def test_bad_moves_are_refused(move, message):
    with pytest.raises(sb.InputError, match=message):
        move(sb.Game(BLOCKED))
