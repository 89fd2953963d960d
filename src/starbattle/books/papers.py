"""The sizes of paper, by their names in reportlab."""

POSTER_PAPERS = "a5", "a4", "a3", "a2", "a1", "a0", "letter", "tabloid"
