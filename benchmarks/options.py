"""Options on large boards: at size 4K + 1, with a little more room, and with much more."""

import starbattle as sb
from benchmarks.boards import generated
from benchmarks.measure import duration, heading, row

BOARDS = (33, 8), (65, 16), (66, 16), (48, 8)
OPTIONS = [
    {"level": 3},
    {"level": 4},
    {"effort": (4, 5)},
    {"effort": (6, 7)},
    {"effort": (8, 9)},
    {"level": 4, "plain": True},
    {"technique": "squeeze", "allow": []},
    {"technique": "remainder"},
    {"technique": "undercount"},
    {"technique": "what-if"},
    {"style": "winding"},
    {"symmetry": "half-turn", "level": 3},
    {"twins": 1},
    {"rules": sb.Rules(wrap="columns")},
    {"regionless": True},
]
SEEDS, LIMIT = range(100, 103), 30


def cell(size, stars, options):
    """The median time. Once most runs have reached the limit, the rest cannot change it."""
    seconds = []
    for seed in SEEDS:
        timings, made = generated([seed], LIMIT, size=size, stars=stars, **options)
        seconds.append(timings[0] if made else LIMIT)
        if 2 * seconds.count(LIMIT) > len(SEEDS):
            return f"over {LIMIT} s"
    return duration(sorted(seconds)[len(SEEDS) // 2])


def run():
    heading("Options", *(f"{size}/{stars}" for size, stars in BOARDS))
    for options in OPTIONS:
        row(options, *(cell(size, stars, options) for size, stars in BOARDS))
