"""Lines of words, and the boards that may stand in the middle of a sentence."""

import re

from starbattle.errors import InputError
from starbattle.formats.lists import listed_square
from starbattle.formats.source import unwrapped
from starbattle.formats.transcript import OWN_LAYOUT, SHORTEST, Candidate, NoBoard, Transcript
from starbattle.formats.values import Finder
from starbattle.support.arguments import brief

LINK = re.compile(r"https?://\S+|(www\.)?\w[\w.-]*\.(com|org|net|io|app|link|jp|de|at)/\S*")
BEFORE_DATA = re.compile(r"""[^\W\d]{3}[^"\[{]*[ :](?=\[\s*(?:[\[{"']|$)|\{\s*(?:["']|$))""")
"""Words that lead up to an array or an object in the same line."""

_CODE = re.compile(
    r"""(?<=[\s"'`=(<:])(?:\[\[[^"]*+|(?<!\d, )\d{1,2}(?:, \d{1,2}){15,}+(?!,? ?[-\w]*\d)"""
    rf"""|[^\s"'`=()<>:]{{{SHORTEST},}}+)"""
)
"""Matches a word that may be a whole board, and is not part of a longer code."""


def prose(text: str) -> NoBoard:
    if LINK.fullmatch(unwrapped(text)):
        cause = (
            "this link holds no board, only an address or an id, and nothing is fetched: open it, "
            "and give the puzzle as a grid, or as a full link of puzz.link or Penpa+"
        )
    else:
        cause = f"{brief(text)} is not a puzzle in any known format; {OWN_LAYOUT}"
    return NoBoard(InputError(cause), text=text)


def in_sentence(text: str, finder: Finder) -> list[Candidate]:
    """Find the boards in a line of text.

    A line that is one string of labels may also be an answer.
    """
    whole = listed_square(unwrapped(text))
    if whole and (isinstance(whole, Transcript) or ": " not in text):
        return [whole]
    boards: list[Candidate] = []
    for word in _CODE.findall(f" {text}" if " " in text else text):
        bare = word.rstrip(",;.!?")
        found = finder.candidates(bare) if bare != text else []
        boards += [each for each in found if isinstance(each, Transcript)]
    return boards
