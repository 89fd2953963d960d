"""Pictures of puzzles, games and results."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from starbattle.logic.step import Step
from starbattle.render.board import Style
from starbattle.render.overlays import scene_of
from starbattle.render.scene import Scene
from starbattle.render.svg import to_svg
from starbattle.support.arguments import one_of
from starbattle.support.files import whole_file

SUFFIXES = ".svg", ".png", ".pdf"


@dataclass(frozen=True, repr=False)
class Picture:
    """A drawing, which shows itself in a notebook."""

    _scene: Scene

    @property
    def svg(self) -> str:
        return to_svg(self._scene)

    @property
    def png(self) -> bytes:
        from starbattle.render.png import to_png

        return to_png(self._scene)

    @property
    def pdf(self) -> bytes:
        from starbattle.render.pdf import to_pdf

        return to_pdf(self._scene)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an `.svg`, `.png` or `.pdf` file."""
        suffix = one_of("a picture's suffix", Path(path).suffix.lower(), SUFFIXES)
        data = self.svg.encode() if suffix == ".svg" else self.png if suffix == ".png" else self.pdf
        with whole_file(path) as file:
            file.write(data)

    def plot(self, ax: Any = None) -> Any:
        """Draw on a matplotlib axis, or the current one, and return it."""
        from starbattle.render.axis import plot

        return plot(self._scene, ax)

    def __repr__(self) -> str:
        return f"<Picture: {self._scene.description}>"

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    subject: object,
    *,
    colour: bool = False,
    coordinates: bool | None = None,
    names: bool | None = None,
) -> Picture:
    """A picture of a `Puzzle`, `Game`, `Result`, `Step`, `Backbone`, `Shares`, `Repair` or `Rival`.

    `colour` fills the regions. `coordinates` and the regions' `names` are shown by default for a
    step, whose words use them.
    """
    usual = isinstance(subject, Step)
    style = Style(
        colour, usual if coordinates is None else coordinates, usual if names is None else names
    )
    return Picture(scene_of(subject, style))
