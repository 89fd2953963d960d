"""A picture file or a Pillow image, as plain RGB pixels."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.WebPImagePlugin import WebPImageFile

from starbattle.errors import InputError

_READERS: dict[str, Callable[[io.BytesIO], Image.Image]] = {
    "image/png": PngImageFile,
    "image/apng": PngImageFile,
    "image/jpeg": JpegImageFile,
    "image/webp": WebPImageFile,
}
_MOST_PIXELS = 50_000_000
_MOST_BYTES = 200_000_000


def opened(stream: io.BufferedReader, media_type: str) -> Image.Image:
    """Open a picture file, without decoding its pixels yet."""
    if not (reader := _READERS.get(media_type)):
        raise InputError("this kind of picture is not read: give a screenshot as PNG, JPEG or WebP")
    data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise InputError("a picture may take at most 200 MB")
    with _decoding():
        reader(io.BytesIO(data)).verify()
        return reader(io.BytesIO(data))


def as_seen(image: Image.Image) -> Image.Image:
    """Return the picture as a viewer shows it: upright, in RGB, and on white if it is clear."""
    if image.width * image.height > _MOST_PIXELS:
        raise InputError("the picture has over 50 megapixels: crop it to the board, or shrink it")
    with _decoding():
        image = image.copy()
        with suppress(Exception):  # An odd EXIF tag can raise anything, once the picture is turned.
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "I;16":  # `convert` would clip its values, and not scale them.
            image = image.point(lambda value: value / 257)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        return image.convert("RGB")


@contextmanager
def _decoding() -> Iterator[None]:
    """Turn Pillow's complaints about a file, which are of many types, into an `InputError`."""
    try:
        yield
    except Exception:
        raise InputError("the picture is damaged, or its end is missing: save it again") from None
