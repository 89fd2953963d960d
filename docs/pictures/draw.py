"""Draw the manual's pictures, into this folder."""

from pathlib import Path

import starbattle as sb

EXAMPLES = {
    "room in a region": ("easy", 2),
    "room in a line": ("easy", 1),
    "confinement": ("easy", 1),
    "counting": ("easy", 2),
    "squeeze": ("hard", 2),
    "crowding": ("hard", 1),
    "remainder": ("hard", 1),
    "finned count": ("hard", 1),
    "tiling": ("hard", 7),
    "undercount": ("hard", 3),
    "overcount": ("hard", 2),
    "fish": ("hard", 6),
    "cover": ("hard", 14),
    "what-if": ("hard", 2),
}
"""For each technique, the preset and the seed whose first use of it is shown."""


def pictures():
    for technique, (preset, seed) in EXAMPLES.items():
        steps = sb.explain(sb.generate(preset, seed=seed)).steps
        step = next(step for step in steps if step.technique == technique)
        yield technique.replace(" ", "-"), sb.draw(step)
    puzzle = sb.generate("easy", seed=4)
    game = sb.Game(puzzle).mark(puzzle.solution[2:3], "*")
    yield "neighbours", sb.draw(step := sb.hint(game))
    yield "full-unit", sb.draw(sb.hint(step.apply(game)))
    puzzle = sb.generate("hard", seed=42)
    yield "puzzle", sb.draw(sb.Game(puzzle).mark(puzzle.solution, "*"), colour=True)
    yield "rival", sb.draw(sb.nearest_rival(sb.grow(sb.place(10, 2, seed=4), seed=4)))
    heart = ["..AA.AA...", "..AAAAA...", "...AAA....", "....A.....", "." * 10, "........#."]
    rows = ["." * 10] * 2 + heart + ["." * 10] * 2
    yield "template", sb.draw(sb.generate(template=rows, level=3, style="round", seed=1))
    square = [(row, column) for row in range(2, 5) for column in range(2, 5)]
    rules = sb.Rules(wrap="columns", areas=[(square, 2)])
    yield "twins", sb.draw(sb.generate(size=7, twins=1, seed=1), solution=True)
    yield "cylinder", sb.draw(sb.generate(size=7, rules=rules, seed=1), solution=True, colour=True)


if __name__ == "__main__":
    for name, picture in pictures():
        picture.save(Path(__file__).with_name(f"{name}.svg"))
