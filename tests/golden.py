"""A request for each method of the generator. Run this to pin their puzzles anew."""

import hashlib
import json

from boards import DATA
from own_rules import distances

import starbattle as sb

REQUESTS = {
    "easy": {"preset": "easy"},
    "medium": {"preset": "medium"},
    "hard": {"preset": "hard"},
    "rivals": {"size": 10, "strategy": "cpsat"},
    "relay": {"size": 16, "stars": 2, "strategy": "backtrack"},
    "recut": {"size": 9, "stars": 2, "min_region": 9},
    "schedule": {"size": 32, "stars": 5},
    "stir": {"size": 52, "stars": 13},
    "refill": {"size": 41, "symmetry": "half-turn"},
    "ease": {"size": 33, "level": 3},
    "template": {"template": ["AA....", ".A....", *["......"] * 4], "style": "round"},
    "regionless": {"size": 8, "regionless": True},
    "effort": {"size": 10, "effort": (5, 6), "plain": True},
    "lesson": {"size": 10, "technique": "squeeze", "allow": ["counting"]},
    "variant": {"size": 8, "twins": 1, "level": 3, "rules": sb.Rules(wrap="columns")},
    "own rule": {"size": 10, "level": 3, "constraints": distances},
}
FILE = DATA / "golden.json"


def digest(name):
    puzzle = sb.generate(seed="étoile", **REQUESTS[name])
    if puzzle.rules.constraints:  # Their data depends on the version of ortools.
        puzzle = sb.Puzzle(puzzle.regions, solution=puzzle.solution)
    return hashlib.sha256(puzzle.to("json").encode()).hexdigest()[:16]


if __name__ == "__main__":
    FILE.write_text(json.dumps({name: digest(name) for name in REQUESTS}, indent=2) + "\n")
