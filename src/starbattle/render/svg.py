"""A scene as SVG."""

from functools import lru_cache
from html import escape

from starbattle.render.scene import PAPER, Item, Label, Scene


@lru_cache(2**14)  # A large board has the same few coordinates again and again.
def _number(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")


def element(item: Item) -> str:
    if isinstance(item, Label):
        # Browsers raise very small font sizes, so text is set large and then scaled down.
        place = f"translate({_number(item.x)} {_number(item.y)}) scale({item.size / 16:.4f})"
        anchor = ' text-anchor="middle"' if item.centred else ""
        return f'<text transform="{place}" fill="{item.colour}"{anchor}>{escape(item.text)}</text>'
    path = "".join(
        "M" + " ".join(f"{_number(x)},{_number(y)}" for x, y in line) for line in item.outlines
    )
    paint = f'fill="{item.colour}"'
    if item.width:
        paint = f'fill="none" stroke="{item.colour}" stroke-width="{item.width:.4f}"'
    crisp = ' shape-rendering="crispEdges"' if item.is_upright else ""
    return f'<path d="{path}" {paint}{crisp}/>'


def to_svg(scene: Scene) -> str:
    """Write a scene as SVG, on white paper so that light and dark notebooks show the same."""
    left, top, width, height = (
        f"{value:.4f}" for value in (scene.left, scene.top, scene.width, scene.height)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" '
        f'aria-label="{escape(scene.description)}" '
        f'width="{round(scene.width * scene.pixels)}" '
        f'height="{round(scene.height * scene.pixels)}" '
        f'viewBox="{left} {top} {width} {height}" stroke-linecap="square" stroke-linejoin="round" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="16">'
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{PAPER}"/>'
        f"{''.join(map(element, scene.items))}</svg>"
    )
