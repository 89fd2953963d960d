"""Plain steps: those that a person can follow on the board.

A step is plain if it is of levels 1 to 3; or a cover that counts no unit and no tile twice, on few
units; or a what-if that reaches its contradiction in few plain links.
"""

from typing import NamedTuple

from starbattle.explaining.step import SEARCH, Step

MOST_LINKS = 4
"""The links of a plain what-if. The contradiction is one of them, and the assumption is not."""


def most_units(stars: int) -> int:
    """The units of a plain cover, on a board with this many stars in each."""
    return 6 if stars <= 2 else 8


def is_plain(step: Step, stars: int) -> bool:
    if step.chain:
        links = step.chain[1:]
        return len(links) <= MOST_LINKS and all(is_plain(link, stars) for link in links)
    if step.weights:
        return step.plain and len(step.units) <= most_units(stars)
    return step.plain and step.technique != SEARCH


class Burden(NamedTuple):
    """What a reader must keep in mind, beside the units of a step, which weigh 1 each."""

    tile: float
    assumption: float
    link: float
    many_units: float
    """What each unit past the fourth of one link adds. Small links are easier to follow."""
    level_3: float
    """What a link of level 3 adds, as it counts the room of regions without showing tiles."""
    mixed: float
    """A cover whose needing units, or whose covering ones, are of several kinds."""
    spare: float
    """Each star's worth of room that a cover has beyond its need."""

    def of_link(self, link: Step) -> float:
        units = len(link.units)
        weight = units + self.tile * len(link.tiles) + self.many_units * max(0, units - 4)
        weight += self.level_3 * (link.level == 3)
        if link.weights:
            sides = [it for it in link.units if it not in link.covering], link.covering
            weight += self.mixed * sum(len({unit.kind for unit in side}) > 1 for side in sides)
        return weight

    def of_chain(self, chain: list[Step]) -> float:
        return self.assumption + sum(self.link + self.of_link(link) for link in chain[1:])
