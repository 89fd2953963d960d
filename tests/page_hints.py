"""The hints of a page, asked of its own script in Node, without a browser."""

import json
import random
import re
import shutil
import subprocess

import pytest

import starbattle as sb

_ASK = """
const hints = new Hints(JSON.parse(%s));
const brief = (key, value) => (value?.has ? { ...value, cells: undefined, has: undefined } : value);
console.log(JSON.stringify(%s.map((marks) => hints.hint(marks, [])), brief));
"""


def page_hints(games):
    """The page's hint for each of some games of one puzzle."""
    if not (node := shutil.which("node")):
        pytest.skip("needs Node")
    data, script = re.findall(r"<script.*?>(.*?)</script>", sb.page(games[0].puzzle), re.S)
    program = script[: script.index("const page = JSON")]
    program += _ASK % (json.dumps(data), json.dumps(["".join(game.marks) for game in games]))
    done = subprocess.run([node, "-"], input=program, capture_output=True, text=True, timeout=300)
    assert not done.returncode, done.stderr[-1500:]
    return [_step(*pair) for pair in zip(json.loads(done.stdout), games, strict=True)]


def _step(record, game):
    cells = {part: tuple(sorted(map(tuple, record[part]))) for part in ("stars", "empty", "cells")}
    units = {
        part: tuple(sb.Unit(it["kind"], it["index"], it.get("board")) for it in record[part])
        for part in ("units", "covering")
    }
    chain = []
    for link in record["chain"]:
        chain.append(_step(link, chain[-1].apply(chain[-1].game) if chain else game))
    is_move = cells["stars"] or cells["empty"]
    return sb.Step(
        record.get("technique", "") if is_move else "contradiction",
        record.get("level", 0),
        record["text"],
        tiles=tuple(tuple(map(tuple, tile)) for tile in record["tiles"]),
        chain=tuple(chain),
        weights=tuple(record.get("weights", ())),
        plain=not record.get("isHard"),
        game=game,
        **cells,
        **units,
    )


def out_of_order(puzzle, solution, seed, count):
    """Positions of a player who makes some right marks anywhere, and then follows hints."""
    chance, (height, width) = random.Random(seed), puzzle.regions.shape
    cells = [(r, c) for r in range(height) for c in range(width) if puzzle.regions[r, c] >= 0]
    games = []
    for _ in range(count):
        known = chance.sample(cells, chance.randrange(1 + len(cells) // chance.choice([4, 12, 30])))
        game = sb.Game(puzzle).mark([cell for cell in known if cell in solution], "*")
        game = game.mark([cell for cell in known if cell not in solution], "x")
        level = chance.randint(0, 3)
        while not game.is_solved and (step := sb.hint(game)).level <= level:
            games += [game] * (chance.random() < 0.05)
            game = step.apply(game)
        games += [] if game.is_solved else [game]
    return games
