"""The textbook generator: the plain model, default parameters, one worker, rebuilt for each rival.

It has no limits on shape, and gets its stars and its first regions from starbattle for nothing.
Only its time in building models and in CP-SAT counts.
"""

import random
import time

from ortools.sat.python import cp_model

import starbattle as sb
from benchmarks.boards import grown
from benchmarks.measure import Timings
from models.star_battle import plain_model
from starbattle.geometry import geometry
from starbattle.regions import pieces


def timings(size, stars, seeds, cap):
    spent = Timings()
    for seed in seeds:
        seconds, puzzle = _generate(size, stars, seed, cap)
        assert puzzle is None or sb.solve(puzzle).verdict == "unique"
        spent.append(seconds)
        spent.timeouts += puzzle is None
    return spent


def _generate(size, stars, seed, cap):
    chance, spent, regions, moves = random.Random(seed), 0, None, 0
    while spent < cap:
        moves += 1
        if regions is None or moves % size**2 == 0:  # Moves can go round in a circle.
            board = grown(size, stars, chance.getrandbits(32))
            regions, solution = board.regions.copy(), set(board.solution)
        started = time.perf_counter()
        model, x = plain_model(regions.tolist(), stars)
        model.add_bool_or(~x[cell] for cell in solution)
        solver = cp_model.CpSolver()
        solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, cap - spent
        solver.parameters.catch_sigint_signal = False
        status = solver.solve(model)
        spent += time.perf_counter() - started
        if status == cp_model.INFEASIBLE:
            return spent, sb.Puzzle(regions, stars)
        if status != cp_model.OPTIMAL:
            break
        wrong = [cell for cell in x if solver.value(x[cell]) and cell not in solution]
        regions = _moved(regions, chance.sample(wrong, len(wrong)), chance)
    return spent, None


def _moved(regions, cells, chance):
    """Move the first of the cells that can move to another region. Returns None if none can."""
    for cell in cells:
        if takers := sorted(
            {regions[near] for near in geometry(*regions.shape).sides(cell)} - {regions[cell]}
        ):
            changed = regions.copy()
            changed[cell] = chance.choice(takers)
            if len(pieces(changed)) == len(regions):
                return changed
    return None
