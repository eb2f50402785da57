"""Pictures as coloured points in the plane z = 0."""

import io
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from .errors import InputError, warn
from .points import Formation, ranks, share
from .values import Color

# Not EPS and the like, for which Pillow starts another program.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "ICO", "PPM", "TGA")
_PNG_GREY, _PNG_RGB = 0, 2


def decode_picture(data: bytes) -> Image.Image | None:
    """Give the picture as RGBA, turned as its EXIF data asks, or None if it is in no format of pixels."""
    Image.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(data), formats=[f for f in _FORMATS if f in Image.OPEN])
            image.load()
            return _to_rgba(ImageOps.exif_transpose(_with_png_key(image, data)))
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError as error:
        raise InputError("the picture has too many pixels; scale it down") from error
    except Exception as error:  # Pillow's decoders raise many kinds
        raise InputError(f"the picture is damaged: {error}") from error


def _with_png_key(image: Image.Image, data: bytes) -> Image.Image:
    """Apply a PNG's transparent colour where Pillow scales the pixels to 8 bits, but not that colour."""
    if image.format != "PNG" or "transparency" not in image.info:
        return image
    depth, kind = data[24:26]
    if kind == _PNG_GREY and depth < 8:
        white = 2**depth - 1
        key = data.partition(b"\0\0\0\2tRNS")[2][1] & white
        is_clear = np.asarray(image.convert("L")) == key * 255 // white
    elif kind == _PNG_RGB and depth == 16:
        low_bytes: Any = Image.open(io.BytesIO(data))
        low_bytes.tile = [(*tile[:3], "RGB;16L") for tile in low_bytes.tile]  # read the other way round
        samples = np.asarray(image).astype(np.uint16) << 8 | np.asarray(low_bytes)
        is_clear = (samples == image.info["transparency"]).all(axis=2)
    else:
        return image
    del image.info["transparency"]
    image = image.convert("RGBA")
    image.putalpha(Image.fromarray(np.where(is_clear, 0, 255).astype(np.uint8)))
    return image


def _to_rgba(image: Image.Image) -> Image.Image:
    if not image.mode.startswith(("I", "F")):
        return image.convert("RGBA")
    # Pillow would clip deep greys to white instead of scaling them.
    grey = np.asarray(image)
    levels = (grey * 255 if image.mode == "F" else grey / 257).clip(0, 255).round()
    alpha = np.where(grey == image.info.get("transparency", -1), 0, 255)
    return Image.fromarray(np.dstack([levels, alpha]).astype(np.uint8)).convert("RGBA")


def background_color(image: Image.Image, asked: Color | str | None) -> Color | None:
    """Give the colour to leave out; `auto` is the commonest on the border. Warn if that leaves nothing out."""
    if asked is None:
        return None
    pixels = np.asarray(image)
    if isinstance(asked, str):
        red, green, blue, alpha = _commonest(np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]))
        if alpha:
            return red, green, blue
        cause = "the border is transparent"
    elif without_background(image, asked).getchannel("A") != image.getchannel("A"):
        return asked
    else:
        cause = "no pixel has that colour"
    # Only the user knows whether the opaque part's edge is a card or the logo itself.
    if pixels[..., 3].any():
        edge = "#" + bytes(_commonest(_outline(pixels))[:3]).hex()
        warn(f"--background removed nothing, since {cause}; if the art is on a card, give --background '{edge}'")
    return None if isinstance(asked, str) else asked


def _commonest(pixels: NDArray[np.uint8]) -> list[int]:
    kinds, counts = np.unique(pixels, axis=0, return_counts=True)
    return [int(level) for level in kinds[counts.argmax()]]


def _outline(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Give the first opaque pixel of each row and column, from both ends."""
    ends = []
    for turns in range(4):
        turned = np.rot90(pixels, turns)
        opaque = turned[..., 3] == pixels[..., 3].max()
        rows = np.flatnonzero(opaque.any(axis=1))
        ends.append(turned[rows, opaque.argmax(axis=1)[rows]])
    return np.concatenate(ends)


def without_background(image: Image.Image, color: Color | None, tolerance: int = 40) -> Image.Image:
    if color is None:
        return image
    pixels = np.array(image)
    is_near = np.ones(pixels.shape[:2], np.bool_)
    for channel, level in enumerate(color):
        is_near &= np.abs(pixels[..., channel].astype(np.int16) - level) <= tolerance
    pixels[is_near, 3] = 0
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
