"""Damage texts of every format for some minutes. Only `ParseError` may come out, within a limit
on memory. Slow texts are listed."""

import logging
import random
import resource
import signal
import time
from pathlib import Path

import starbattle as sb
from benchmarks import hostile
from benchmarks.measure import duration

SECONDS = 300
MOST_SECONDS, MOST_MEGABYTES = 2, 200
DATA = Path(__file__).parent.parent / "tests" / "data"
FILLERS = [
    *(bytes([byte]) for byte in b'\n\n\r,;/ "[]{}#@.:x0129Ae-\t\\|?~\0\xff'),
    *(word.encode() for word in ["null", "true", "NaN", "1e999", "-1", "é", "²", "٣", "\ufeff"]),
    *(b"[[", b"{}", b"[]", b"history:{", b"pzprv3"),
    *(b"", b"", b"\n\n", b"9" * 30),
    *(b'\\"', b'""', b"-60000", b"60000", b"[1],", b"{}\n", b"'", b"/*", b"<a>"),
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
    """Pick a text and damage it.

    A compressed link is usually damaged inside its compression, or the reader behind that would
    never be tried.
    """
    text = chance.choice(texts)
    if b"penpa" in text and b"starbattle/" not in text and chance.random() < 0.8:
        address, inside = hostile.unpacked(text)
        return hostile.packed(address, _mutated(inside, texts, chance))
    return _mutated(text, texts, chance)


def _mutated(text, texts, chance):
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start = chance.randrange(len(text) + 1)
        stop = start + chance.choice([0, 0, 1, 1, 3, 10, 40, 400])
        borrowed = chance.choice(texts)[chance.randrange(60) :][: chance.randrange(200)]
        filler = borrowed if chance.random() < 0.15 else chance.choice(FILLERS)
        times = chance.choices([1, 2, 70, 3000, 40_000], [600, 20, 20, 10, 1])[0]
        text = text[:start] + (filler * times)[:100_000] + text[stop:]
    return text


def _peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def _hung(*_):
    raise TimeoutError


def _read(text):
    """Whether the text was refused, and the processor time that it took."""
    started = time.process_time()
    signal.alarm(10 * MOST_SECONDS)
    try:
        game = sb.parse_game(text)
        assert sb.parse_game(game.to("json", keep_fields=True)) == game
    except sb.ParseError:
        return True, time.process_time() - started
    except BaseException:
        print(f"The input was {text[:5000]!r}")
        raise
    finally:
        signal.alarm(0)
    return False, time.process_time() - started


def run():
    logging.getLogger("starbattle").setLevel(logging.ERROR)
    signal.signal(signal.SIGALRM, _hung)
    texts, made, chance = samples(), hostile.texts(), random.Random(0)
    for text in *texts, b"#" + b"." * (65 * 65 - 1):  # Loads the solvers that choose the stars.
        _read(text)
    memory, end = _peak_megabytes(), time.perf_counter() + SECONDS
    times = {name: _read(text)[1] for name, text in made.items()}
    print(f"\nThe slowest of {len(made)} hostile texts:")
    for name in sorted(times, key=times.get)[:-6:-1]:
        print(f"{name}: {duration(times[name])}")
    tried = refused = slowest = 0
    while time.perf_counter() < end:
        is_refused, seconds = _read(text := damaged(texts, chance))
        if seconds > MOST_SECONDS:
            print(f"Slow: {duration(seconds)} for {len(text):,} bytes that start {text[:60]!r}")
        assert _peak_megabytes() - memory < MOST_MEGABYTES, f"Too much memory for {text[:5000]!r}"
        tried, refused, slowest = tried + 1, refused + is_refused, max(slowest, seconds)
    print(f"\n{tried:,} texts, {refused:,} refused; the slowest took {duration(slowest)}")
    print(f"The peak of memory rose by {_peak_megabytes() - memory:.0f} MB")
