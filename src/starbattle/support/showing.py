"""How a value reaches the code that writes and draws it, which lies far above it."""

from functools import cache
from typing import Any

from starbattle.support.limits import clock


@cache
def views() -> Any:
    """Import `render.views` on first use. This is the package's one upward import."""
    with clock.loading():
        from starbattle.render import views
    return views


class Drawable:
    """A value that a notebook displays as a picture."""

    __slots__ = ()

    def _picture(self) -> Any:
        return views().draw(self)

    def _repr_svg_(self) -> str | None:
        return (picture := self._picture()) and str(picture.svg)

    def _repr_png_(self) -> bytes | None:
        """A notebook that is not trusted shows no SVG."""
        return (picture := self._picture()) and bytes(views().to_preview(picture._scene))
