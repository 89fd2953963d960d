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


@one_core()
def run():
    lengths, times = [], []
    boards = {"the `hard` preset": [sb.generate("hard", seed=seed) for seed in range(1000, 1200)]}
    boards |= {f"{size}/{hard(size)[0].stars}": hard(size) for size in (10, 14, 17)}
    for name, puzzles in boards.items():
        (rating, explaining, hinting), told = (Timings() for _ in range(3)), []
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
                f"{mean(all(step.plain for step in steps) for steps in told):.1%}",
                f"{mean(step.plain for steps in told for step in steps):.1%}",
                f"{mean(map(any, searches)):.0%}",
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
        "Hard", "Puzzles", "Words", "Longest step", "Plain puzzles", "Plain steps", "Need search"
    )
    for cells in lengths:
        row(*cells)
    heading("Hard", "rate", "explain", "hint")
    for cells in times:
        row(*cells)
