"""A program written against release 1.0. It must run unchanged in every later release."""

import starbattle as sb

puzzle = sb.generate("hard", seed=42)
assert puzzle.to("puzzlink").endswith("/10/10/2/089061cplhdf2j559is83gs1i8122cdn042g")
assert (puzzle.size, puzzle.stars, puzzle.regions.shape) == (10, 2, (10, 10))
assert sb.regenerate(puzzle.recipe) == sb.parse(puzzle.to("json")) == puzzle
assert next(sb.generate_many("hard", seed=42, count=2, jobs=1)) == puzzle
assert sb.rate(sb.generate(size=14, stars=3, seed="a", level=3, time_limit=60)).level == 3

result = sb.solve(puzzle, solver="cpsat", formulation="ladder", workers=2)
assert (result.verdict, result.solutions) == ("unique", (puzzle.solution,))
assert min(result.stats.seconds, result.stats.branches, result.stats.conflicts) >= 0
assert sb.solve(puzzle, "backtrack", assume={(0, 3): True}).verdict == sb.Verdict.UNSOLVABLE

game = sb.Game(puzzle).cycle(0, 3).cycle(1, 4)
assert (game.conflicts.touching, game.is_solved) == (((0, 3), (1, 4)), False)
assert sb.hint(game).wrong == game.stars
game = sb.Game(puzzle)
for step in sb.explain(puzzle).steps:
    game = step.apply(game)
assert game.is_solved

board = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"], stars=1)
count = sb.count(board, limit=1000)
assert (count, count.exact, len(list(sb.solutions(board)))) == (2, True, 2)
assert (len(sb.backbone(board).free), sb.shares(board).grid.max()) == (8, 0.5)
assert sb.solve(sb.repair(board, seed=0).puzzle).verdict == "unique"
assert sb.count_placements(9, 2) == 664

built = sb.build_model(board)
built.model.add(built.cells[0][1] == 1)
assert built.solve().verdict == sb.check_unique(built.model, built.variables).verdict == "unique"


def is_unique(size, stars, seed):
    return sb.count(sb.grow(sb.place(size, stars, seed=seed), seed=seed)) == 1


rates = sb.rates(sb.sweep(is_unique, sizes=[5], stars=[1], seeds=range(20)), "value")
assert (rates.low <= rates.rate).all()
assert sb.draw(puzzle, colour=True).svg.startswith("<svg")
print("all is well")
