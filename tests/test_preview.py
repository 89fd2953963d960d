"""What a notebook shows if it is not trusted: a PNG."""

import io
import re

import numpy as np
import pytest
from boards import TWO_WAYS, UNIQUE, named
from PIL import Image

import starbattle as sb


def grey(png):
    image = Image.open(io.BytesIO(png)).convert("L")
    return np.array(image.resize((40, 40), Image.Resampling.BOX), float)


@pytest.mark.parametrize(
    "make",
    [
        lambda: UNIQUE,
        lambda: sb.Game(UNIQUE).cycle(0, 0),
        lambda: sb.hint(named("hard")),
        lambda: sb.solve(TWO_WAYS),
        lambda: sb.shares(TWO_WAYS),
        lambda: sb.generate(size=8, twins=1, seed=1),
    ],
)
def test_the_preview_is_the_picture(make):
    value = make()
    small = grey(value._repr_png_())
    assert np.abs(small - grey(sb.draw(value).png)).mean() < 6
    assert small.min() < 200


def test_every_value_that_has_an_svg_has_a_png():
    kinds = [getattr(sb, name) for name in sb.__all__]
    drawn = [kind for kind in kinds if hasattr(kind, "_repr_svg_")]
    assert len(drawn) > 10
    assert all(hasattr(kind, "_repr_png_") for kind in drawn)


def test_an_explanation_and_a_widget_start_with_a_png():
    for html in sb.explain(UNIQUE)._repr_html_(), sb.play(UNIQUE)._picture()["text/html"]:
        assert re.search('<img [^>]*src="data:image/png', html)
