"""Damage texts of every format for some minutes. Only `ParseError` may come out, and soon."""

import logging
import random
import time
from pathlib import Path

import starbattle as sb
from benchmarks.measure import duration

SECONDS = 300
DATA = Path(__file__).parent.parent / "tests" / "data"
FILLERS = [
    *(bytes([byte]) for byte in b'\n\n\r,;/ "[]{}#@.:x0129Ae-\t\\|?~\0\xff'),
    *(word.encode() for word in ["null", "true", "NaN", "1e999", "-1", "é", "²", "٣", "\ufeff"]),
    *(b"[[", b"{}", b"[]", b"history:{", b"pzprv3"),
    *(b"", b"", b"\n\n", b"9" * 30),
]


def samples():
    puzzle = sb.generate("easy", seed=0)
    game = sb.Game(puzzle).cycle(0, 0).mark([(2, 2)], "x")
    ours = [game.to(name).encode() for name in ("json", "grid", "line", "task", "pzprv3", "sbn")]
    files = [*(DATA / "spellings").iterdir(), *(DATA / "cases").iterdir()]
    return [
        *ours,
        b"[" + ours[0] + b"]",
        *(path.read_bytes() for path in sorted(files) if path.stat().st_size < 2000),
    ]


def damaged(texts, chance):
    text = chance.choice(texts)
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start = chance.randrange(len(text) + 1)
        stop = start + chance.choice([0, 0, 1, 1, 3, 10, 40, 400])
        borrowed = chance.choice(texts)[chance.randrange(60) :][: chance.randrange(200)]
        filler = borrowed if chance.random() < 0.15 else chance.choice(FILLERS)
        text = text[:start] + filler * chance.choice([1] * 30 + [2, 70, 3000]) + text[stop:]
    return text


def run():
    logging.getLogger("starbattle").setLevel(logging.ERROR)
    texts, chance, end = samples(), random.Random(0), time.perf_counter() + SECONDS
    tried = refused = slowest = 0
    while (started := time.perf_counter()) < end:
        text = damaged(texts, chance)
        try:
            game = sb.parse_game(text)
            assert sb.parse_game(game.to("json")) == game
        except sb.ParseError:
            refused += 1
        except BaseException:
            print(f"The input was {text!r}")
            raise
        tried, slowest = tried + 1, max(slowest, time.perf_counter() - started)
    print(f"\n{tried:,} texts, {refused:,} refused; the slowest took {duration(slowest)}")
