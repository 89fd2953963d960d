"""The page under fingers, on a phone that Chromium emulates."""

from operator import contains

import pytest
from processes import wait_until

import starbattle as sb

PHONE = {"viewport": {"width": 412, "height": 780}, "has_touch": True, "is_mobile": True}
pytestmark = [pytest.mark.heavy, pytest.mark.parametrize("tab", [PHONE], indirect=True)]


@pytest.fixture
def player(opened):
    return opened(sb.generate(size=25, seed=1))


def stroke(player, *ways, hold=0):
    """Each way is one finger's: from a cell to a cell."""
    session = player.tab.context.new_cdp_session(player.tab)
    ends = [list(map(player.point, way)) for way in ways]

    def touch(kind, share):
        points = [
            {"id": finger, "x": x + (far_x - x) * share, "y": y + (far_y - y) * share}
            for finger, ((x, y), (far_x, far_y)) in enumerate([] if kind == "touchEnd" else ends)
        ]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0)
    player.tab.wait_for_timeout(hold)
    for step in range(1, 9):
        touch("touchMove", step / 8)
    touch("touchEnd", 1)


def test_a_hint_does_not_move_the_board(player):
    before = player.point((3, 3))
    player.tab.get_by_text("Hint", exact=True).tap()
    assert player.point((3, 3)) == before
    assert player.tab.evaluate("document.documentElement.scrollWidth") == 412
    player.tab.touchscreen.tap(*before)
    assert player.cells_with("star") == ((3, 3),)


def test_a_hint_is_closed_with_a_tap(player):
    player.tab.get_by_text("Hint", exact=True).tap()
    close = player.tab.get_by_label("Close hint")
    assert all(map(player.sees, [player.status, close]))
    close.tap()
    assert player.hint.is_hidden()


def test_a_pinch_zooms_and_a_swipe_scrolls_and_neither_marks(player):
    stroke(player, [(12, 10), (12, 3)], [(12, 14), (12, 21)])
    assert player.tab.evaluate("visualViewport.scale") > 1.5
    stroke(player, [(6, 6), (2, 6)])
    assert player.tab.evaluate("visualViewport.pageTop") > 0
    assert player.cells_with("note") + player.cells_with("star") == ()


def test_a_pinched_board_keeps_its_coordinates(player):
    stroke(player, [(14, 12), (14, 4)], [(14, 16), (14, 24)])
    assert player.tab.evaluate("visualViewport.pageLeft") > player.point((0, 0))[0]
    player.tab.touchscreen.tap(40, 80)
    (star,) = wait_until(lambda: player.cells_with("star"))
    wait_until(lambda: all(map(contains, player.coordinates(), star)))


def test_a_held_finger_drags(player):
    stroke(player, [(2, 2), (5, 2)], hold=900)
    assert player.cells_with("note") == ((2, 2), (3, 2), (4, 2), (5, 2))


def test_every_control_is_large_enough_for_a_finger(player):
    player.type("h")
    boxes = [each.bounding_box() for each in player.tab.locator("button, label").all()]
    sides = [min(box["width"], box["height"]) for box in boxes if box]
    assert len(sides) == 12
    assert min(sides) >= 44
