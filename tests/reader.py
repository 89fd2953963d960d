"""A reader who checks steps on tallies from their words and the board, and shares no code."""

import re
from functools import cache
from typing import NamedTuple

_LINES = r"(row|column)s? (\d+)(?: (?:and|to) (\d+))?"
_AMOUNT = r"(no star|all its stars|at least \d+|at most \d+)"
_CELLS = r"((?:r\d+c\d+(?:, | and )?)+) (is a star|are stars|is empty|are empty)"


class Bound(NamedTuple):
    """The cells hold at least (`sign` 1) or at most (`sign` -1) so many stars."""

    cells: frozenset
    sign: int
    stars: int


def touch(one, other):
    return one != other and max(abs(a - b) for a, b in zip(one, other, strict=True)) == 1


@cache
def fillings(cells, stars):
    """Every way to put so many stars in some cells, no two touching."""
    if not stars:
        return [frozenset()]
    return [
        rest | {cell}
        for index, cell in enumerate(cells)
        for rest in fillings(tuple(c for c in cells[index + 1 :] if not touch(c, cell)), stars - 1)
    ]


class Reader:
    """It keeps the lemmas, so it must read the steps of an explanation in order."""

    def __init__(self):
        self.shown = {}
        self.lines = 0

    def read(self, step):
        game = step.game
        self.stars, self.placed = game.puzzle.stars, frozenset(game.stars)
        self.regions, size = game.puzzle.regions, game.puzzle.size
        self.usable = {(r, c) for r in range(size) for c in range(size) if self.regions[r, c] >= 0}
        self.usable -= set(game.notes)
        for argument in [*step.lemmas, step]:
            text = argument.text
            if argument is step:
                text = re.sub(r"(?s).*Conclusion\. | The cells around it are empty.*", "", text)
                text = re.split(r" (?:Row|Column|Region)[^.]* ha(?:s its|ve their) star", text)[0]
            name, text = re.fullmatch(r"(?s)(?:(Lemma \d+)\. )?(.*)", text).groups("")
            assert name.lower() not in self.shown or not name
            self.shown[name.lower()] = self._argument(text.split("\n"))
        return self.shown[""]

    def _argument(self, lines):
        if len(lines) == 1:
            return self._sentence(lines[0], self.shown)
        (supposed,), (shown,) = self._bounds(lines[0]), self._bounds(lines[-1])
        assert shown == (supposed.cells, -supposed.sign, supposed.stars - supposed.sign)
        sources = self.shown | {"supposed": [supposed]}
        for number, line in enumerate(lines[1:-1], 1):
            found = self._sentence(line.removeprefix(f"{number}. "), sources)
            sources[f"item {number}"] = found
            is_cited = any(re.search(rf"item {number}\b", later) for later in lines)
            assert bool(found) == is_cited == (number < len(lines) - 2), line
        return [shown]

    def _sentence(self, text, sources):
        """What the sentence shows; nothing for a contradiction."""
        self.lines += 1
        if old := re.match(r"(Lemma \d+) showed that", text):
            found, shown = self._bounds(text)
            self._check_cited(shown, old[1].lower(), sources)
            assert found == shown
            return [found]
        return (self._sum if " take" in text else self._group)(text, sources)

    def _group(self, text, sources):
        given, *rest = re.split(
            r"\. So however |^However |\. That leaves |^There is |\), so ", text
        )
        premises = []
        for words, source in re.findall(r"([^;(]+) \(([^)]+)", given):
            for bound in self._bounds(words):
                self._check_cited(bound, source, sources)
                premises.append(bound)
        if "the stars of" not in text:
            (star,), found = premises[0].cells, self._bounds(rest[0])
            assert premises[0].sign == 1
            assert all(b.stars == 0 and touch(star, *b.cells) for b in found), text
            return found
        whose, _, concluded = rest[0].partition(" are placed, ")
        cells, ways = self._ways(whose)
        ways = [way for way in ways if all(self._fits(way, cells, bound) for bound in premises)]
        found = self._bounds(concluded)
        assert found or not ways, text
        for bound in found:
            denied = Bound(bound.cells, -bound.sign, bound.stars - bound.sign)
            assert not any(self._fits(way, cells, denied) for way in ways), text
        return found

    def _sum(self, text, sources):
        pattern = r"(.*) takes? (\d+) stars.* at (least|most) (\d+) there(?: \(([^)]*)\))?\.(.*)"
        lines, need, side, total, listing, concluded = re.fullmatch(pattern, text).groups("")
        band, sign = self._band(lines), 1 if side == "least" else -1
        assert int(need) == self.stars * len(self._lines(lines)[1])
        stated = {
            name: (int(stars), source)
            for names, stars, source in re.findall(r"([^;:]+): (\d+)(?: each)?,? ?([^;]*)", listing)
            for name in re.findall("[A-Z]", names)
        }
        assert sum(stars for stars, _ in stated.values()) == int(total)
        own = re.findall(r"So region ([A-Z])", concluded)
        for name in {chr(65 + self.regions[cell]) for cell in band} - set(own):
            stars, source = stated.get(name, (0, ""))
            self._check_cited(Bound(band & self._region(name), sign, stars), source, sources)
        if not own:
            assert sign * (int(total) - int(need)) > 0, text
            return []
        (found,) = self._bounds(concluded)
        assert (found.cells, found.sign) == (band & self._region(*own), -sign), text
        assert sign * (found.stars + int(total) - int(need)) >= 0, text
        return [found]

    def _check_cited(self, bound, source, sources):
        if source in ("", "by its shape"):
            cells, ways = self._ways(f"region {chr(65 + self.regions[min(bound.cells)])}")
            assert all(self._fits(way, cells, bound) for way in ways), bound
        else:
            assert any(
                (known.cells & self.usable, known.sign) == bound[:2]
                and bound.sign * (known.stars - bound.stars) >= 0
                for known in sources[source]
            ), (bound, source)

    def _fits(self, way, cells, bound):
        """Can the bound hold, if these are the stars in the cells?"""
        if bound.cells - self.placed <= cells:
            return bound.sign * (len((way | self.placed) & bound.cells) - bound.stars) >= 0
        (cell,) = bound.cells
        return bound.sign < 0 or not any(touch(cell, star) for star in way)

    def _ways(self, words):
        """The open cells of a region or a strip, and the ways to fill them."""
        if name := re.search(r"region ([A-Z])", words):
            units = [self._region(name[1])]
        else:
            axis, lines = self._lines(words)
            units = [{cell for cell in self.usable if cell[axis] == line} for line in lines]
        units = [frozenset(unit) for unit in units]
        return frozenset().union(*units) - self.placed, _ways(tuple(units), self.placed, self.stars)

    def _bounds(self, words):
        found = []
        for names, state in re.findall(_CELLS, words):
            for row, column in re.findall(r"r(\d+)c(\d+)", names):
                cells = frozenset([(int(row) - 1, int(column) - 1)])
                found.append(Bound(cells, 1, 1) if "star" in state else Bound(cells, -1, 0))
        part = rf"[Rr]egion ([A-Z]) has {_AMOUNT}(?: stars?)? in ({_LINES})"
        for name, amount, lines, *_ in re.findall(part, words):
            sign = 1 if "least" in amount or "all" in amount else -1
            stars = {"no star": 0, "all its stars": self.stars}.get(amount, amount.split()[-1])
            found.append(Bound(self._band(lines) & self._region(name), sign, int(stars)))
        return found

    def _lines(self, words):
        kind, first, last = re.search(_LINES, words.lower()).groups()
        return int(kind == "column"), range(int(first) - 1, int(last or first))

    def _band(self, words):
        axis, lines = self._lines(words)
        return frozenset(cell for cell in self.usable if cell[axis] in lines)

    def _region(self, name):
        return {cell for cell in self.usable if self.regions[cell] == ord(name) - 65}


@cache
def _ways(units, placed, stars):
    first, *others = (fillings(tuple(sorted(u - placed)), stars - len(u & placed)) for u in units)
    if not others:
        return first
    near = {a: {b for b in units[1] if touch(a, b)} for a in units[0]}
    cleared = [set().union(*(near[star] for star in way)) for way in first]
    return [
        way | other
        for way, gone in zip(first, cleared, strict=True)
        for other in others[0]
        if gone.isdisjoint(other)
    ]
