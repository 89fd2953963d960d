"""Finding fonts, on a machine that has no fontconfig."""

import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection
from PIL import Image
from pypdf import PdfReader

import starbattle as sb

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="installs fonts as Linux does")

FIRST, SECOND = "\U0010aaa0", "\U0010aaa1"
"""Private characters, which no other font has."""
PROGRAM = f"""
import starbattle as sb
board = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
sb.draw(board, captions=[{SECOND!a}]).save("picture.pdf")
sb.draw(board, captions=[{SECOND!a}]).save("picture.png")
sb.draw(board, captions=[" "]).save("blank.png")
"""


def font(name, sign):
    """Its one character is a black square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in (0, 900), (900, 900), (900, 0):
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "square"])
    builder.setupCharacterMap({ord(sign): "square"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()})
    builder.setupHorizontalMetrics(dict.fromkeys([".notdef", "square"], (1000, 0)))
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    return builder.font


def test_the_second_font_of_a_collection_is_found(tmp_path):
    folder = tmp_path / "fonts"
    folder.mkdir()
    (folder / "damaged.ttf").write_bytes(b"not a font")
    collection = TTCollection()
    collection.fonts = [font("First", FIRST), font("Second", SECOND)]
    collection.save(folder / "both.ttc")
    bare = {"PATH": "", "XDG_DATA_HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=os.environ | bare, capture_output=True
    )
    assert (done.returncode, b"No installed font" in done.stderr) == (0, False), done.stderr
    fonts = PdfReader(tmp_path / "picture.pdf").pages[0]["/Resources"]["/Font"].values()
    assert any("Second" in each["/BaseFont"] for each in fonts)
    inked, blank = (
        sum(Image.open(tmp_path / name).convert("L").histogram()[:128])
        for name in ("picture.png", "blank.png")
    )
    assert inked > blank + 100


def test_a_png_has_the_font_of_the_pdfs_where_none_is_installed(monkeypatch, caplog):
    monkeypatch.setattr("starbattle.render.fonts._installed", list)
    board = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
    assert sb.draw(board, captions=["Ж★"]).png != sb.draw(board, captions=["Щ★"]).png
    assert "No installed font" not in caplog.text
