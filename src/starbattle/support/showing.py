"""How a value reaches the code that writes and draws it, which lies far above it."""

from typing import Any

from starbattle.support.limits import clock


def views() -> Any:
    """The package's one upward import. It runs on first use."""
    with clock.loading():
        from starbattle.render import views
    return views


class Drawable:
    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        return str(views().draw(self).svg)
