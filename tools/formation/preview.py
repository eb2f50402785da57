"""A picture of a formation: from the front, as the camera sees it, and from one side."""

import io

import numpy as np
from PIL import Image, ImageDraw

from .points import Floats, Formation

_SIDE = 640
_OVERSAMPLE = 2
_SKY = (6, 7, 14)
_PATH_DRONES = 50_000
_PATH_COLOR = (130, 205, 255)


def preview_png(formation: Formation) -> bytes:
    positions, colors = _drones(formation)
    positions = positions / max(1, np.abs(positions).max().round(6))  # a text of a set letter height may be wider
    cos, sin = np.cos([0.6, 0.4]), np.sin([0.6, 0.4])
    yaw = np.array([[cos[0], 0, -sin[0]], [0, 1, 0], [sin[0], 0, cos[0]]])
    pitch = np.array([[1, 0, 0], [0, cos[1], -sin[1]], [0, sin[1], cos[1]]])
    turned = positions @ (pitch @ yaw).T
    turned /= max(1, np.abs(turned[:, :2]).max())
    image = Image.new("RGB", (2 * _SIDE, _SIDE))
    for column, (view, label) in enumerate([(positions, "front"), (turned, "above right")]):
        image.paste(_draw(view, colors, formation.is_path), (column * _SIDE, 0))
        ImageDraw.Draw(image).text((column * _SIDE + 8, 6), label, (110, 115, 135))
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def _drones(formation: Formation) -> tuple[Floats, Floats]:
    """Place drones as the show does, so that a jump in a path looks as it will there."""
    positions, colors = formation.positions, formation.colors
    if formation.is_path and colors is None and len(positions) < _PATH_DRONES:
        index = np.arange(len(positions))
        marks = np.linspace(0, index[-1], _PATH_DRONES)
        positions = np.stack([np.interp(marks, index, axis) for axis in positions.T], axis=1)
    if colors is None:
        colors = np.full(positions.shape, _PATH_COLOR if formation.is_path else 255, np.float64)
    return positions, colors


def _draw(positions: Floats, colors: Floats, is_path: bool) -> Image.Image:
    side = _SIDE * _OVERSAMPLE
    radius = 1 if is_path and len(positions) > 5000 else int(np.clip(330 / len(positions) ** 0.5, 1, 8))
    order = np.argsort(positions[:, 2], kind="stable")
    x, y, z = positions[order].T
    column = np.rint(side * (0.5 + 0.45 * x)).astype(np.int64)
    row = np.rint(side * (0.5 - 0.45 * y)).astype(np.int64)
    shade = 1 - 0.3 * (z.max() - z).clip(0, 2)  # farther is dimmer
    palette = np.vstack([_SKY, colors[order] * shade[:, None]]).round().astype(np.uint8)
    centres = np.zeros((side, side), np.int32)
    centres[row, column] = np.arange(1, len(order) + 1)
    nearest = centres.copy()
    for down in range(-radius, radius + 1):
        for right in range(-radius, radius + 1):
            if down**2 + right**2 <= radius**2 + radius:
                np.maximum(nearest, np.roll(centres, (down, right), (0, 1)), out=nearest)
    return Image.fromarray(palette[nearest]).reduce(_OVERSAMPLE)
