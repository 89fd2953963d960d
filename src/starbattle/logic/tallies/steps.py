"""A proof on tallies as one step: numbered lemmas, and then the argument that decides a cell."""

from collections.abc import Sequence
from dataclasses import replace

from starbattle.logic.step import CONTRADICTION, Step
from starbattle.logic.tallies.claims import Claim, Claims, cells_claimed
from starbattle.logic.tallies.proof import Link, WhatIf
from starbattle.logic.tallies.rules import Group
from starbattle.logic.tallies.sentences import BY_SHAPE, Sources, argued, stated
from starbattle.vocabulary import cells_of

TALLIES = "tallies"


class Teller:
    """`lemmas` has the number of each claim that has been told, and gains those told here."""

    def __init__(self, claims: Claims, lemmas: dict[Claim, int]) -> None:
        self._claims, self._lemmas, self._stars = claims, lemmas, claims.position.board.stars
        numbers = ((claims.number(claim), lemma) for claim, lemma in lemmas.items())
        self.sources = {claim: f"lemma {lemma}" for claim, lemma in numbers if claim is not None}
        """The claims that need no argument, and how each is cited."""
        self.sources |= dict.fromkeys(claims.evident, BY_SHAPE)

    def tell(self, arguments: Sequence[Link | WhatIf]) -> Step:
        *earlier, last = arguments
        lemmas = tuple(map(self._lemma, earlier))
        step = self._argument(last)
        lines = [*(lemma.text for lemma in lemmas), "Conclusion. " * bool(lemmas) + step.text]
        return replace(step, text="\n\n".join(lines), lemmas=lemmas)

    def remind(self, number: int) -> Step:
        """For a lemma about a part that has since come down to one cell."""
        old = next(claim for claim in self._lemmas if self._claims.number(claim) == number)
        text = f"Lemma {self._lemmas[old]} showed that {stated([old], self._stars)}. "
        text += f"Only one cell there is still open, so {self._stated(number)}."
        return self._step(TALLIES, 4, text, [number])

    def _lemma(self, argument: Link | WhatIf) -> Step:
        step, number = self._argument(argument), max(self._lemmas.values(), default=0) + 1
        for claim in argument.conclusions:
            self._lemmas[self._claims[claim]], self.sources[claim] = number, f"lemma {number}"
        return replace(step, text=f"Lemma {number}. {step.text}")

    def _argument(self, argument: Link | WhatIf) -> Step:
        if isinstance(argument, Link):
            return self._link(argument, self.sources)
        (shown,) = argument.conclusions
        lines = [f"Suppose that {self._stated(shown ^ 1)}."]
        chain = [self._step("assumption", 0, lines[0], [shown ^ 1])]
        sources = self.sources | {shown ^ 1: "supposed"}
        for number, link in enumerate(_merged(argument.links), 1):
            chain.append(self._link(link, sources))
            lines.append(f"{number}. {chain[-1].text}")
            sources |= dict.fromkeys(link.conclusions, f"item {number}")
        lines.append(f"That cannot be, so {self._stated(shown)}.")
        step = self._step(TALLIES, 4, "\n".join(lines), [shown])
        return replace(step, units=chain[-1].units, cells=chain[-1].cells, chain=tuple(chain))

    def _link(self, link: Link, sources: Sources) -> Step:
        cited = {premise: sources[premise] for premise in link.premises}
        text = argued(self._claims, link.rule, cited, link.conclusions)
        step = self._step(TALLIES if link.conclusions else CONTRADICTION, 4, text, link.conclusions)
        cells = {cell for claim in cited for cell in cells_of(self._claims.tally_of[claim].open)}
        return replace(step, units=link.rule.units, cells=tuple(sorted(cells)))

    def _step(self, technique: str, level: int, text: str, numbers: Sequence[int]) -> Step:
        claims = [self._claims[number] for number in numbers]
        return Step(
            technique, level, text, cells_claimed(claims, True), cells_claimed(claims, False)
        )

    def _stated(self, number: int) -> str:
        return stated([self._claims[number]], self._stars)


def _merged(links: Sequence[Link]) -> list[Link]:
    """One link for all that a group finds from the same premises."""
    merged: dict[object, Link] = {}
    for link in links:
        key = (
            (link.rule, link.premises)
            if isinstance(link.rule, Group) and link.conclusions
            else link
        )
        earlier = merged[key].conclusions if key in merged else ()
        merged[key] = replace(link, conclusions=earlier + link.conclusions)
    return list(merged.values())
