"""Titles in any script."""

import pytest
from boards import UNIQUE
from pypdf import PdfReader

import starbattle as sb


@pytest.mark.parametrize(
    ("title", "seen"),
    [("שלום 12", "12 םולש"), ("سلام", "\ufee1\ufefc\ufeb3")],
)
def test_a_title_that_runs_from_right_to_left(title, seen, tmp_path, monkeypatch):
    from reportlab.pdfgen.textobject import PDFTextObject

    from starbattle.render import lettering

    set_runs = []
    monkeypatch.setattr(lettering, "_font_for", lambda sign: "Helvetica")
    monkeypatch.setattr(PDFTextObject, "textOut", lambda _, signs: set_runs.append(signs))
    sb.book([UNIQUE], tmp_path / "book.pdf", title=title)
    assert set_runs[0] == seen
    assert PdfReader(tmp_path / "book.pdf").metadata.title == title


def test_a_title_that_would_be_set_wrongly_is_refused(tmp_path):
    with pytest.raises(sb.InputError, match="Devanagari"):
        sb.book([UNIQUE], tmp_path / "book.pdf", title="सितारे")
