"""An explanation that can be stepped through in a notebook, with no kernel."""

from collections.abc import Sequence
from html import escape

from starbattle.explaining.step import Step
from starbattle.game import Game
from starbattle.render.board import Style
from starbattle.render.overlays import game_scene, step_scene
from starbattle.render.svg import to_svg

_STYLE = Style(coordinates=True, names=True)
_SHOW = (
    "[...this.closest('.starbattle-steps').querySelectorAll('figure')]"
    ".forEach((frame, at) => frame.style.display = at == this.value ? 'block' : 'none')"
)
_MOVE = "const s = this.parentNode.querySelector('input'); s.step{}(); s.oninput()"


def stepper_html(steps: Sequence[Step], end: Game, conclusion: str, whole: str) -> str:
    total = len(steps)
    frames = [
        (step_scene(step, step.game, _STYLE), f"{number} of {total}, {step.technique}. {step.text}")
        for number, step in enumerate(steps, 1)
        if step.game
    ]
    frames.append((game_scene(end, _STYLE), conclusion))
    figures = "".join(
        f'<figure style="display:{"none" if number else "block"};margin:0">{to_svg(scene)}'
        f'<figcaption style="white-space:pre-line;max-width:45em">'
        f"{escape(text)}</figcaption></figure>"
        for number, (scene, text) in enumerate(frames)
    )
    return (
        f'<div class="starbattle-steps"><p><button onclick="{_MOVE.format("Down")}">Back</button> '
        f'<input type="range" aria-label="Step" min="0" max="{total}" value="0" oninput="{_SHOW}"> '
        f'<button onclick="{_MOVE.format("Up")}">Next</button></p>{figures}'
        f"<details><summary>All steps</summary>"
        f"<pre>{escape(whole)}</pre></details></div>"
    )
