"""Answers as models and people write them. Each form takes a puzzle and some stars."""

import json

import starbattle as sb


def by_row(puzzle, stars, base=1):
    return [[c + base for r, c in stars if r == row] for row in range(len(puzzle.regions))]


def signs(puzzle, stars, star="*", blank="."):
    height, width = puzzle.regions.shape
    return [[star if (r, c) in stars else blank for c in range(width)] for r in range(height)]


def overlaid(puzzle, stars, mark):
    rows = [[[*puzzle.labels, "#"][at] for at in row] for row in puzzle.regions.tolist()]
    return [
        [mark(it) if (r, c) in stars else it for c, it in enumerate(row)]
        for r, row in enumerate(rows)
    ]


def lines(rows, between=" "):
    return "\n".join(between.join(map(str, row)) for row in rows)


def markdown(heading, rows):
    return "\n".join(
        f"| {' | '.join(map(str, row))} |" for row in [heading, ["---"] * len(heading), *rows]
    )


def numbered(rows, name="{}"):
    return [[name.format(at), *row] for at, row in enumerate(rows, 1)]


def heading(puzzle, name="{}"):
    return ["", *(name.format(at + 1) for at in range(puzzle.regions.shape[1]))]


def each(template, between=", ", base=1):
    def form(puzzle, stars):
        labels = [puzzle.labels[puzzle.regions[star]] if puzzle.labels else "A" for star in stars]
        return between.join(
            template.format(r=r + base, c=c + base, region=label, at=at)
            for at, ((r, c), label) in enumerate(zip(stars, labels, strict=True), 1)
        )

    return form


def each_row(template, between=", ", lines="\n"):
    return lambda puzzle, stars: lines.join(
        template.format(r=r, c=between.join(map(str, columns)))
        for r, columns in enumerate(by_row(puzzle, stars), 1)
    )


FORMS = {
    "names": each("r{r}c{c}"),
    "names, spaced": each("R{r}C{c}", " "),
    "names, a line each": each("r{r}c{c}", "\n"),
    "names in bold": each("**r{r}c{c}**"),
    "names in code": each("`r{r}c{c}`", "; "),
    "names with commas": each("(r{r}, c{c})"),
    "names in LaTeX": each(r"$r_{{{r}}}c_{{{c}}}$"),
    "names in text boxes": each(r"\text{{r{r}c{c}}}", r",\ "),
    "names in boxes": each(r"$\boxed{{r{r}c{c}}}$"),
    "numpy's pairs": each("(np.int64({r}), np.int64({c}))", base=0),
    "names, backwards": lambda p, s: each("r{r}c{c}")(p, s[::-1]),
    "names, with and": lambda p, s: " and ".join(each("r{r}c{c}")(p, s).rsplit(", ", 1)),
    "bullets": each("- Row {r}: r{r}c{c} (region {region})", "\n"),
    "loose bullets": each("* **Region {region}**: ({r}, {c})", "\n\n"),
    "numbered pairs": each("{at}. ({r}, {c})", "\n"),
    "numbered stars": each("Star {at}: row {r}, column {c}", "\n"),
    "sentences": each("Row {r} has a star in column {c}.", " "),
    "by columns": each("Column {c}: row {r}", "\n"),
    "pairs": each("({r}, {c})"),
    "pairs from 0": each("({r},{c})", " ", base=0),
    "pairs in wide signs": each("\uff08{r}\uff0c{c}\uff09", "\uff0c"),
    "bare pairs": each("{r},{c}", "; "),
    "bare pairs, a line each": each("{r} {c}", "\n"),
    "JSON pairs": lambda p, s: json.dumps([[r + 1, c + 1] for r, c in s]),
    "JSON pairs from 0": lambda p, s: json.dumps({"stars": s}, indent=2),
    "JSON objects": lambda p, s: json.dumps([{"row": r + 1, "col": c + 1} for r, c in s]),
    "JSON objects, indented": lambda p, s: json.dumps(
        [{"row": r, "column": c} for r, c in s], indent=2
    ),
    "pairs by region": lambda p, s: repr(
        {
            p.labels[at]: [(r + 1, c + 1) for r, c in s if p.regions[r, c] == at]
            for at in range(len(p.labels))
        }
    ),
    "columns": lambda p, s: str([c + 1 for _, c in s]),
    "columns from 0": lambda p, s: " ".join(str(c) for _, c in s),
    "columns, nested": lambda p, s: str(by_row(p, s)),
    "columns, a line each": each_row("{c}", " "),
    "columns by row": each_row("Row {r}: {c}"),
    "columns in words": each_row("- **Row {r}:** columns {c}", " and "),
    "columns by name": each_row("R{r}: C{c}", ", C"),
    "columns in brackets": each_row("Row {r} \u2192 [{c}]"),
    "columns in a dict": lambda p, s: json.dumps(dict(enumerate(by_row(p, s), 1))),
    "table of cells": lambda p, s: markdown(
        ["Star", "Row", "Column", "Region"],
        [[at, r + 1, c + 1, p.regions[r, c] + 1] for at, (r, c) in enumerate(s, 1)],
    ),
    "table of columns": lambda p, s: markdown(
        ["Row", "Star columns"], numbered([", ".join(map(str, it))] for it in by_row(p, s))
    ),
    "table of names": lambda p, s: markdown(
        ["Region", "Cell"], [[p.labels[p.regions[r, c]], f"r{r + 1}c{c + 1}"] for r, c in s]
    ),
    "grid": lambda p, s: lines(signs(p, s), ""),
    "grid, spaced": lambda p, s: "```\n" + lines(signs(p, s, "\u2605", "\u00b7")) + "\n```",
    "grid of dashes": lambda p, s: lines(signs(p, s, "*", "-")),
    "grid of X": lambda p, s: lines(signs(p, s, "X")),
    "grid with X for none": lambda p, s: lines(signs(p, s, "S", "x")),
    "grid of X and O": lambda p, s: lines(signs(p, s, "O", "X")),
    "grid of emoji": lambda p, s: lines(signs(p, s, "\u2b50\ufe0f", "\u2b1c"), ""),
    "grid of digits": lambda p, s: lines(signs(p, s, 1, 0)),
    "grid of boxes": lambda p, s: lines(signs(p, s, "[*]", "[ ]"), ""),
    "grid with headings": lambda p, s: lines([heading(p, "c{}"), *numbered(signs(p, s), "r{}")]),
    "grid with named rows": lambda p, s: lines(numbered(signs(p, s, "Q"), "Row {}:")),
    "grid in one line": lambda p, s: json.dumps(["".join(row) for row in signs(p, s)]),
    "grid in a string": lambda p, s: json.dumps({"grid": lines(signs(p, s))}),
    "grid in LaTeX": lambda p, s: (
        "\\begin{array}{cccc}\n"
        + lines(signs(p, s, r"\star", r"\cdot"), " & ").replace("\n", " \\\\\n")
        + "\n\\end{array}"
    ),
    "nested lists": lambda p, s: str(signs(p, s, 1, 0)),
    "nested lists, a line each": lambda p, s: str(signs(p, s, True, False)).replace("], ", "],\n "),
    "nested strings": lambda p, s: json.dumps(signs(p, s)),
    "nested lists, indented": lambda p, s: json.dumps(signs(p, s, 1, 0), indent=2),
    "Markdown grid": lambda p, s: markdown(heading(p), numbered(signs(p, s, "\u2605", " "))),
    "Markdown grid in bold": lambda p, s: markdown(
        ["Row", *heading(p, "Col {}")[1:]], numbered(signs(p, s, r"\*"), "**{}**")
    ),
    "board with stars": lambda p, s: lines(overlaid(p, s, lambda _: "*")),
    "board with starred labels": lambda p, s: lines(
        [heading(p), *numbered(overlaid(p, s, "{}*".format))]
    ),
    "board with brackets": lambda p, s: lines(overlaid(p, s, "[{}]".format)),
    "board in Markdown": lambda p, s: markdown(
        heading(p), numbered(overlaid(p, s, "**{}**".format))
    ),
    "the library's drawing": lambda p, s: str(sb.Game(p).mark(s, "*")),
}

FRAMES = [
    "{}",
    "Answer: {}",
    "**Final answer:**\n\n{}\n\nI hope this helps!",
    "So the stars go here:\n{}\nEach row, column and region has what it needs.",
    "<answer>{}</answer>",
    "[answer]\n{}\n[/answer]",
    "Therefore the answer is $\\boxed{{{}}}$.",
    "## Solution\n\n{}\n\n### Check\n- Rows: 1, 2, 3, 4 are fine.\n- r1c2 is far from r3c3.",
]
