"""How long the explanations of hard published puzzles are, and how quickly their steps are found.

The limits were chosen on the first fifty hard 10/2 and 14/3, so those are left out.
"""

from statistics import mean, median

import starbattle as sb
from benchmarks.boards import corpus
from benchmarks.measure import Timings, heading, one_core, row


def hard(size):
    if size > 14:
        return [puzzle for puzzle, _ in corpus("large") + corpus("found") if puzzle.size == size]
    return [p for p, record in corpus("graded") if (p.size, record["grade"]) == (size, "hard")][50:]


def is_plain(step):
    return step.level < 4 or (step.level == 4 and not step.chain and len(step.units) <= 8)


@one_core()
def run():
    lengths, times = [], []
    for size in 10, 14, 17:
        puzzles, (rating, explaining, hinting) = hard(size), (Timings() for _ in range(3))
        name, told = f"{size}/{puzzles[0].stars}", []
        for puzzle in puzzles:
            rating.add(sb.rate, puzzle)
            told.append(explaining.add(sb.explain, puzzle).steps)
        for step in [step for steps in told for step in steps][::7]:
            hinting.add(sb.hint, step.game)
        words = [[len(step.text.split()) for step in steps] for steps in told]
        searches = [[step.technique == "search" for step in steps] for steps in told]
        lengths.append(
            (
                name,
                len(told),
                f"{median(map(sum, words)):,.0f}",
                f"{median(map(max, words)):.0f}",
                f"{mean(all(map(is_plain, steps)) for steps in told):.0%}",
                f"{mean(map(any, searches)):.0%}",
                f"{sum(map(sum, searches)) / sum(map(len, searches)):.1%}",
            )
        )
        times.append((name, rating, explaining, hinting))
    hinting = Timings()
    for puzzle in hard(25):
        game = sb.Game(puzzle)
        while not game.is_solved and (step := hinting.add(sb.hint, game)):
            game = step.apply(game)
    times.append(("25/6", "", "", hinting))
    heading(
        "Hard", "Puzzles", "Words", "Longest step", "Small covers do", "Need search", "Search steps"
    )
    for cells in lengths:
        row(*cells)
    heading("Hard", "rate", "explain", "hint")
    for cells in times:
        row(*cells)
