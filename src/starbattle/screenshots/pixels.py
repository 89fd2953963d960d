"""A picture file or a Pillow image, as plain RGB pixels."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from PIL import ExifTags, Image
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
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""What each EXIF orientation asks of a viewer."""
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
        image.load()
        if (turn := _TURNS.get(_orientation(image))) is not None:
            image = image.transpose(turn)
        if image.mode == "I;16":  # `convert` would clip its values, and not scale them.
            image = image.point(lambda value: value / 257)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        return image.convert("RGB")


def _orientation(image: Image.Image) -> int:
    """Read one EXIF tag. `exif_transpose` rewrites them all, and fails on any that is odd."""
    with suppress(Exception):  # Damaged EXIF data can raise anything, and a viewer ignores it.
        return int(image.getexif()[ExifTags.Base.Orientation])
    return 1


@contextmanager
def _decoding() -> Iterator[None]:
    """Turn Pillow's complaints about a file, which are of many types, into an `InputError`."""
    try:
        yield
    except Exception:
        raise InputError("the picture is damaged, or its end is missing: save it again") from None
