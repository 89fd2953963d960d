"""A graph with one path for each layout, so that layouts are counted without listing them.

A layout is made by a series of choices. Beginnings that can be finished in the same ways share a
node, which keeps the graph far smaller than the number of its paths.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from starbattle.compiled.struct import Array
from starbattle.support.limits import Deadline

Step = Callable[[int, Array], tuple[Array, Array, Array]]
"""Takes a depth and some states. Returns how many choices each state has, those choices, and the
states that they lead to."""

_STATES_AT_ONCE = 16_384


class Graph(NamedTuple):
    """A layered graph whose paths all start at node 0.

    The edges of node n are numbered from `first[n]` up to `first[n + 1]`.
    """

    depth: int
    first: Array
    choice: Array
    target: Array
    paths: Array
    """For each node, how many paths lead on from it."""

    @property
    def total(self) -> int:
        return int(self.paths[0])

    def choices(self, numbers: Array) -> Array:
        """List the choices along some paths. Each number below `total` gives a different path."""
        numbers, nodes = numbers.copy(), np.zeros(len(numbers), np.int64)
        choices = np.empty((len(numbers), self.depth), self.choice.dtype)
        for depth in range(self.depth):
            edges, going = self.first[nodes], np.arange(len(numbers))
            while len(going):
                paths = self.paths[self.target[edges[going]]]
                is_later = numbers[going] >= paths
                going = going[is_later]
                numbers[going] -= paths[is_later]
                edges[going] += 1
            choices[:, depth], nodes = self.choice[edges], self.target[edges]
        return choices


class _Layer(NamedTuple):
    degree: Array
    choice: Array
    target: Array


def graph_of(start: int, depth: int, step: Step, deadline: Deadline) -> Graph:
    """Build the graph of all paths of `depth` steps from the state `start`, an integer."""
    states, layers = np.array([start]), []
    for level in range(depth):
        parts = []
        for at in range(0, len(states), _STATES_AT_ONCE):
            deadline.check()
            parts.append(step(level, states[at : at + _STATES_AT_ONCE]))
        degree, choice, reached = map(np.concatenate, zip(*parts, strict=True))
        states, target = np.unique(reached, return_inverse=True)
        layers.append(_Layer(degree, choice, target.astype(np.int32)))
    return _trimmed(layers, len(states), deadline)


def _trimmed(layers: list[_Layer], ends: int, deadline: Deadline) -> Graph:
    """Count the paths from the end backwards, and drop the nodes that have none."""
    onward, kept = np.ones(ends, np.int64), []
    paths = [onward]
    for degree, choice, target in reversed(layers):
        deadline.check()
        if int(onward.max()) * int(degree.max()) >= 2**63:
            onward = onward.astype(object)
        source, ways = np.repeat(np.arange(len(degree)), degree), onward[target]
        numbers, onward = np.cumsum(onward > 0) - 1, np.zeros(len(degree), ways.dtype)
        np.add.at(onward, source, ways)
        degree = np.bincount(source[ways > 0], minlength=len(degree))[onward > 0]
        kept.append(_Layer(degree, choice[ways > 0], numbers[target[ways > 0]]))
        paths.append(onward[onward > 0])
    kept.reverse()
    offsets = np.cumsum([len(layer.degree) for layer in kept])
    return Graph(
        len(kept),
        np.cumsum(np.concatenate([[0], *(layer.degree for layer in kept), np.zeros(ends, int)])),
        np.concatenate([layer.choice for layer in kept]),
        np.concatenate(
            [(layer.target + at).astype(np.int32) for layer, at in zip(kept, offsets, strict=True)]
        ),
        np.concatenate(paths[::-1]),
    )
