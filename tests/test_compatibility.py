"""What was stored with a release opens in every later release.

Nothing in `data/stored` is ever edited. A release that adds to it adds new files.
"""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from boards import DATA, TWO_WAYS

import starbattle as sb

STORED = DATA / "stored"


def stored(pattern):
    return pytest.mark.parametrize("path", sorted(STORED.glob(pattern)), ids=lambda path: path.name)


@stored("format-*.jsonl")
def test_old_records_open_whole(path):
    for line in path.read_text().splitlines():
        record, game = json.loads(line), sb.parse_game(line)
        puzzle = game.puzzle
        assert (puzzle.regions.tolist(), puzzle.stars) == (record["regions"], record["stars"])
        assert list(map(list, puzzle.solution or ())) == record.get("solution", [])
        assert list(game.marks) == record.get("marks", ["." * puzzle.size] * puzzle.size)
        assert json.loads(game.to("json")).get("rules") == record.get("rules")
        assert puzzle.recipe == record.get("recipe")


@stored("batch-*.jsonl")
def test_an_old_batch_opens_and_is_not_continued(path, call, tmp_path):
    copy = shutil.copy(path, tmp_path)
    done = call("generate", "hard", "--count", 4, "--format", "json", "-o", copy)
    assert (done.status, Path(copy).read_bytes()) == (2, path.read_bytes())
    assert "Seeds and recipes" in done.err
    assert len(sb.load_all(copy)) == len(path.read_text().splitlines())


@stored("own-rule-*.pickle")
def test_a_pickled_rule_of_ones_own_still_holds(path):
    puzzle = pickle.loads(path.read_bytes())
    assert puzzle == sb.load_all(STORED / "format-4.jsonl")[0]
    assert sb.solve(puzzle).solutions == (puzzle.solution,)


@stored("values-*.pickle")
def test_old_pickles_open_whole(path):
    puzzle, rating, explanation, step, backbone, rival, repair = pickle.loads(path.read_bytes())
    assert (rating, backbone) == (sb.rate(puzzle), sb.backbone(TWO_WAYS))
    assert (explanation.solved, explanation.steps[0]) == (True, step)
    assert rival.before != rival.after
    assert sb.solve(repair.puzzle).verdict == "unique"
