"""The functions that values call to write, draw and solve themselves."""

from starbattle.formats.writing import write
from starbattle.render.efforts import plot_efforts
from starbattle.render.pictures import draw
from starbattle.render.preview import to_preview
from starbattle.render.stepper import stepper_html
from starbattle.render.text import board_text, result_text
from starbattle.solvers.solve import only_solution

__all__ = [
    "board_text",
    "draw",
    "only_solution",
    "plot_efforts",
    "result_text",
    "stepper_html",
    "to_preview",
    "write",
]
