"""How values show themselves in a notebook."""


class Drawable:
    __slots__ = ()

    def _repr_svg_(self) -> str | None:
        from starbattle.render.pictures import draw

        return draw(self).svg
