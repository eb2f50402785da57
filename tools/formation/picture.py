"""Pictures as coloured points in the plane z = 0."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from .errors import InputError
from .files import read_bytes
from .points import Formation, ranks, share
from .values import Color

# Not EPS and the like, for which Pillow starts another program.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "ICO", "PPM", "TGA")
_BACKGROUND_TOLERANCE = 40


def read_picture(path: Path) -> Image.Image:
    """Give the picture as RGBA, turned as its EXIF data asks."""
    data = read_bytes(path)
    Image.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=[f for f in _FORMATS if f in Image.OPEN])
            image.load()
            return _to_rgba(ImageOps.exif_transpose(image))
    except UnidentifiedImageError as error:
        cause = "this is not a picture that can be read; export it as PNG or JPEG"
        raise InputError(cause, path) from error
    except Image.DecompressionBombError as error:
        raise InputError("the picture has too many pixels; scale it down", path) from error
    except Exception as error:  # Pillow's decoders raise many kinds
        raise InputError(f"the picture is damaged: {error}", path) from error


def _to_rgba(image: Image.Image) -> Image.Image:
    if not image.mode.startswith(("I", "F")):
        return image.convert("RGBA")
    # Pillow would clip deep greys to white instead of scaling them.
    grey = np.asarray(image)
    levels = (grey * 255 if image.mode == "F" else grey / 257).clip(0, 255).round()
    alpha = np.where(grey == image.info.get("transparency", -1), 0, 255)
    return Image.fromarray(np.dstack([levels, alpha]).astype(np.uint8)).convert("RGBA")


def without_background(image: Image.Image, color: Color | None) -> Image.Image:
    """Make a colour transparent: by default, the commonest one on the border."""
    pixels = np.array(image)
    if color is None:
        border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        kinds, counts = np.unique(border, axis=0, return_counts=True)
        red, green, blue, alpha = kinds[counts.argmax()].tolist()
        if alpha == 0:
            return image
        color = (red, green, blue)
    distance = np.abs(pixels[..., :3] - np.array(color, np.int16)).max(axis=2)
    pixels[distance <= _BACKGROUND_TOLERANCE, 3] = 0
    return Image.fromarray(pixels)


def picture_cloud(image: Image.Image, count: int) -> Formation:
    """Spread exactly `count` points over the solid pixels, in rows that end on the outline."""
    alpha = np.asarray(image.getchannel("A"))
    solid = alpha > alpha.max() // 2
    if not solid.any():
        raise InputError("nothing is left to show: every pixel is transparent")
    pitch = float(np.count_nonzero(solid) / count) ** 0.5
    heights = _row_heights(solid, pitch)
    changes = np.diff(solid[heights.astype(np.int64)], axis=1, prepend=False, append=False)
    row, column = np.nonzero(changes)
    starts, widths = column[::2], column[1::2] - column[::2]
    counts = share(count, widths.astype(np.float64))
    run = np.repeat(np.arange(len(counts)), counts)
    x = starts[run] + widths[run] * (ranks(counts) + 0.5) / counts[run]
    y = heights[row[::2]][run]
    # A point takes the mean colour of the patch that it stands for.
    patch = max(1, int(pitch))
    pixels = np.asarray(image.reduce(patch) if patch > 1 else image)
    colors = pixels[y.astype(np.int64) // patch, x.astype(np.int64) // patch, :3]
    return Formation(np.stack([x, -y, np.zeros(count)], 1), colors.astype(np.float64)).as_cloud()


def _row_heights(solid: NDArray[np.bool_], pitch: float) -> NDArray[np.float64]:
    """Place rows `pitch` apart, or closer if they would slip between thin lines."""
    widths = np.count_nonzero(solid, axis=1)
    above = np.append(0, np.cumsum(widths))
    filled = np.flatnonzero(widths)
    top, span = int(filled[0]), int(filled[-1] + 1 - filled[0])
    rows = max(1, round(span / pitch))
    while True:
        heights: NDArray[np.float64] = top + (np.arange(rows) + 0.5) * span / rows
        # Each row stands for a band, and should be about as full as the band is.
        bands = np.diff(np.interp(top + np.linspace(0, span, rows + 1), np.arange(len(above)), above))
        misfit = np.abs(widths[heights.astype(np.int64)] * span / rows - bands).sum()
        if rows >= span or misfit <= 0.2 * above[-1]:
            return heights
        rows = min(span, rows + 1 + rows // 8)
