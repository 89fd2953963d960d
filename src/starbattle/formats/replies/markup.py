"""Undoing the markup of a reply: LaTeX, tags, JSON's escapes and indents, and numpy's types."""

import re
import unicodedata

_MARKUP = re.compile(
    r"(?=[\\$<\[&}aAn])(?:"  # Looking ahead makes the search several times quicker.
    r"(?P<comma>\}\$*, ?\$*\\boxed\{)|np\.int\d++\((?P<kept>\d++)\)"
    r"|(?P<box>\\boxed\{?)|(?P<opening>[<\[](?i:answer)[>\]])|(?P<label>(?i:answer)\**:\**)"
    r"|(?P<end>\\\\|\\n|<br ?/?>|[<\[]/(?i:answer)[>\]]|\}\$+\.?)|\\u(?P<code>[0-9a-f]{4})"
    r"|\\(?P<star>(?:big)?star|ast)|\\(?P<dot>cdot)|\\(?P<escaped>[*_{}#])"
    r"|\\begin\{\w++\}(?:\{[clr| ]*+\})?|\\end\{\w++\}|\\[A-Za-z]++|\\.|\$|&nbsp;)"
)
_SPELT = {"opening": "\nanswer:\n", "label": "answer:\n", "end": "\n", "star": "*", "dot": "."}
_SPELT |= {"comma": ", ", "box": " boxed:\n"}
_INDENT = re.compile(r"(?<=[\[,])\n ++(?![\[{])|\n *+(?=\])")


def plain(text: str) -> str:
    """Return the text without markup. The word that announces an answer ends its line."""
    text = unicodedata.normalize("NFKC", text).replace("\r\n", "\n")
    return _INDENT.sub(" ", _MARKUP.sub(_spelt, text))


def _spelt(markup: re.Match[str]) -> str:
    if markup["code"]:
        return chr(int(markup["code"], 16))
    return markup["escaped"] or markup["kept"] or _SPELT.get(markup.lastgroup or "", " ")
