"""An explanation that can be stepped through in a notebook, with no kernel."""

from collections.abc import Sequence
from html import escape

from starbattle.explaining.step import Step
from starbattle.game import Game
from starbattle.render.board import Style
from starbattle.render.overlays import game_scene, step_parts
from starbattle.render.preview import to_img
from starbattle.render.scene import Scene
from starbattle.render.svg import to_svg

_STYLE = Style(coordinates=True, names=True)
_SHOW = (
    "[...this.closest('.starbattle-steps').querySelectorAll('.starbattle-step')]"
    ".forEach((frame, at) => frame.style.display = at == this.value ? 'block' : 'none')"
)
_MOVE = "const s = this.parentNode.querySelector('input'); s.step{}(); s.oninput()"
_KEYS = (
    "const b = this.querySelectorAll('button')[{ArrowLeft: 0, ArrowRight: 1}[event.key]];"
    " if (b) { b.click(); event.preventDefault(); }"
    " if (event.key.startsWith('Arrow')) event.stopPropagation();"
)
_OWN_KEYS = "data-lm-suppress-shortcuts"
"""JupyterLab leaves the keys alone while the element that has the focus has this attribute."""
_UNTRUSTED = (
    "<style>.starbattle-untrusted { display: none }</style>"
    '<p class="starbattle-untrusted">Run this cell to step through the solution.</p>'
)
"""A notebook that is not trusted drops the style sheet with the scripts, and so shows this."""


def stepper_html(steps: Sequence[Step], end: Game, conclusion: str, whole: str) -> str:
    total, frames = len(steps), []
    for number, step in enumerate(steps, 1):
        (scene, text), *links = step_parts(step, _STYLE)
        frames.append([(scene, f"{number} of {total}, {step.technique}. {text}"), *links])
    frames.append([(game_scene(end, _STYLE), conclusion)])
    shown = "".join(
        f'<div class="starbattle-step" style="display:{"none" if number else "block"}">'
        f"{_figure(*main, is_first=not number)}"
        f"<div>{''.join(_figure(*link, is_link=True) for link in links)}</div></div>"
        for number, (main, *links) in enumerate(frames)
    )
    back, on = (f'<button {_OWN_KEYS} onclick="{_MOVE.format(it)}">' for it in ("Down", "Up"))
    return (
        f'<div class="starbattle-steps">{_UNTRUSTED}<p onkeydown="{_KEYS}">{back}Back</button> '
        f'<input type="range" aria-label="Step" min="0" max="{total}" value="0" {_OWN_KEYS} '
        f'oninput="{_SHOW}"> {on}Next</button></p>{shown}<details><summary>All steps</summary>'
        f'<pre style="white-space:pre-wrap;word-break:normal">{escape(whole)}</pre></details></div>'
    )


def _figure(scene: Scene, text: str, is_first: bool = False, is_link: bool = False) -> str:
    """A notebook that is not trusted runs no script, and so shows only the first picture."""
    width = f"{max(round(scene.width * scene.pixels), 240)}px" if is_link else "45em"
    style = (
        "display:inline-block;vertical-align:top;margin:0.5em 1em 0 0" if is_link else "margin:0"
    )
    return (
        f'<figure style="{style}">{to_img(scene, True) if is_first else to_svg(scene)}'
        f'<figcaption style="white-space:pre-line;max-width:{width}">{escape(text)}</figcaption>'
        "</figure>"
    )
