"""A picture file or a Pillow image, as plain RGB pixels."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from PIL import Image, ImageOps

from starbattle.errors import InputError

_FORMATS = "PNG", "JPEG", "WEBP"
_MOST_PIXELS = 50_000_000
_MOST_BYTES = 200_000_000
_TOO_LARGE = "the picture has over 50 megapixels: crop it to the board, or scale it down"


def opened(stream: BinaryIO) -> Image.Image:
    """Open a picture file, without decoding its pixels yet."""
    data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise InputError("a picture may take at most 200 MB")
    with _decoding():
        Image.open(io.BytesIO(data), formats=_FORMATS).verify()
        return Image.open(io.BytesIO(data), formats=_FORMATS)


def as_seen(image: Image.Image) -> Image.Image:
    """Return the picture as a viewer shows it: upright, in RGB, and on white if it is clear."""
    if image.width * image.height > _MOST_PIXELS:
        raise InputError(_TOO_LARGE)
    with _decoding():
        image = ImageOps.exif_transpose(image) or image
        if image.mode == "I;16":  # `convert` would clip its values, and not scale them.
            image = image.point(lambda value: value / 257)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        return image.convert("RGB")


@contextmanager
def _decoding() -> Iterator[None]:
    """Turn Pillow's complaints about a file into an `InputError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, IndexError):
        raise InputError("the picture is damaged, or its end is missing: save it again") from None
