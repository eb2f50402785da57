#!/usr/bin/env python3
"""Draws the show's pictures into data/pictures/, or into the folder given. Needs Pillow and NumPy."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

# A point is a complex number, x + y·i, with Y up; a square canvas spans -1 to 1.
Points = NDArray[np.complex128]

OVERSAMPLE = 3
GOLD, ORANGE, CORAL, PINK = "#ffd23f", "#ff9a2e", "#ff5a4f", "#ff4fa3"
VIOLET, BLUE, CYAN, MINT, CREAM = "#a45cff", "#3d7dff", "#25d0ff", "#3df2b5", "#fff4d6"
SPECTRUM = (GOLD, ORANGE, CORAL, PINK, VIOLET, BLUE, CYAN, MINT)


class Canvas:
    def __init__(self, width: int = 512, height: int = 512) -> None:
        self.image = Image.new("RGBA", (width * OVERSAMPLE, height * OVERSAMPLE))

    def _pixels(self, points: Points) -> list[tuple[float, float]]:
        width, height = self.image.size
        return [(width / 2 * (1 + p.real), height / 2 - width / 2 * p.imag) for p in points]

    def fill(self, outline: Points, *colors: str, run: Sequence[complex] = (-1j, 1j), gap: float = 0) -> None:
        """Paint a shape with a gradient along `run`, and clear a gap round it to set it apart."""
        corners = self._pixels(outline)
        if gap:
            width = round(gap * self.image.width)
            ImageDraw.Draw(self.image).line(corners + corners[:2], (0, 0, 0, 0), width, "curve")
        mask = Image.new("L", self.image.size)
        ImageDraw.Draw(mask).polygon(corners, 255)
        left, top, right, bottom = box = mask.getbbox() or (0, 0, 1, 1)
        start, end = (complex(*pixel) for pixel in self._pixels(np.array(run)))
        along = ((np.arange(left, right) + 1j * np.arange(top, bottom)[:, None] - start) / (end - start)).real
        stops = np.array([ImageColor.getrgb(color) for color in colors])
        channels = [np.interp(along, np.linspace(0, 1, len(stops)), channel) for channel in stops.T]
        self.image.paste(Image.fromarray(np.dstack(channels).astype(np.uint8)), box, mask.crop(box))

    def erase(self, outline: Points) -> None:
        ImageDraw.Draw(self.image).polygon(self._pixels(outline), (0, 0, 0, 0))

    def feather(self, spine: Points, width: float, *colors: str, belly: float = 0.6, gap: float = 0.014) -> None:
        """Paint a shape that is pointed at both ends, and widest `belly` of the way along."""
        swell = np.sin(np.linspace(0, 1, len(spine)) ** math.log(0.5, belly) * math.pi).clip(0) ** 0.8
        self.fill(ribbon(spine, width * swell), *colors, run=(spine[0], spine[-1]), gap=gap)


def curve(*controls: complex) -> Points:
    """A Bézier curve."""
    t, degree = np.linspace(0, 1, 80), len(controls) - 1
    terms = [math.comb(degree, k) * t**k * (1 - t) ** (degree - k) * point for k, point in enumerate(controls)]
    return np.array(sum(terms), np.complex128)


def arc(centre: complex, width: float, height: float, start: float = 0, end: float = 360) -> Points:
    angles = np.radians(np.linspace(start, end, 120))
    return np.array(centre + width * np.cos(angles) + 1j * height * np.sin(angles))


def disc(centre: complex, radius: float) -> Points:
    return arc(centre, radius, radius)


def ribbon(spine: Points, half_width: float | NDArray[np.float64]) -> Points:
    side = 1j * np.exp(1j * np.angle(np.gradient(spine))) * half_width
    return np.concatenate([spine + side, (spine - side)[::-1]])


def turn(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


def bird() -> Canvas:
    """Volery's logo: a bird on the wing, flying to the right."""
    canvas = Canvas()
    for k, color in enumerate((MINT, CYAN, BLUE)):
        root, heading = 0.24 - 0.05j, turn(72 + 17 * k)
        reach = (0.72 + 0.13 * k) * heading
        canvas.feather(curve(root, root + reach * 0.55 * turn(28), root + reach), 0.07, BLUE, color)
    for tip, color in ((-0.97 - 0.62j, PINK), (-0.42 - 0.98j, CYAN), (-0.8 - 0.9j, VIOLET)):
        canvas.feather(curve(0.1 - 0.25j, -0.3 - 0.38j, tip + 0.4 + 0.12j, tip), 0.065, BLUE, color, color)
    for k, color in enumerate((VIOLET, PINK, CORAL, ORANGE, GOLD)):
        root, reach = 0.26 - 0.16j, (0.85 + 0.125 * k) * turn(182 - 14.5 * k)
        spine = curve(root, root + reach * 0.55 * turn(-19), root + reach)
        canvas.feather(spine, 0.095, SPECTRUM[5 - k], color, color)
    canvas.fill(np.array([0.68 + 0.23j, 0.98 + 0.17j, 0.7 + 0.1j]), GOLD)
    back = curve(-0.3 - 0.45j, 0.3 - 0.2j, 0.3 + 0.02j, 0.42 + 0.2j)
    head = curve(0.42 + 0.2j, 0.52 + 0.37j, 0.8 + 0.3j, 0.73 + 0.08j)
    breast = curve(0.73 + 0.08j, 0.66 - 0.1j, 0.66 - 0.55j, -0.3 - 0.45j)
    canvas.fill(np.concatenate([back, head, breast]), BLUE, CYAN, CREAM, run=(-0.2 - 0.5j, 0.65 + 0.15j), gap=0.014)
    canvas.erase(disc(0.62 + 0.17j, 0.03))
    return canvas


def butterfly() -> Canvas:
    canvas = Canvas()
    for side in (1, -1):
        for degrees, reach, colors in (
            (-72, 0.85, (VIOLET, PINK, ORANGE)),
            (-50, 0.86, (VIOLET, CORAL, GOLD)),
            (-27, 0.72, (VIOLET, PINK, ORANGE)),
            (3, 0.84, (VIOLET, BLUE, CYAN)),
            (22, 1.0, (VIOLET, BLUE, MINT)),
            (42, 1.16, (VIOLET, CYAN, MINT)),
        ):
            spine = curve(0, 0.5 * reach * turn(degrees + 12), reach * turn(degrees))
            spine = side * spine.real + 1j * spine.imag
            canvas.feather(spine, 0.14 * reach, *colors, belly=0.74)
            canvas.fill(disc(spine[62], 0.04 * reach), CREAM, gap=0.014)
        feeler = curve(0.25j, side * 0.04 + 0.55j, side * 0.2 + 0.68j)
        canvas.fill(ribbon(feeler, 0.011), GOLD)
        canvas.fill(disc(feeler[-1], 0.032), GOLD)
    canvas.feather(curve(0.26j, -0.55j), 0.06, GOLD, ORANGE, belly=0.35)
    canvas.fill(disc(0.26j, 0.06), GOLD)
    return canvas


def balloon() -> Canvas:
    canvas = Canvas()
    edge = np.concatenate(
        [arc(0.34j, 0.62, 0.62, 90, -35), curve(0.508 - 0.016j, 0.4 - 0.17j, 0.25 - 0.28j, 0.16 - 0.48j)]
    )
    seams = [edge.real * math.sin(angle) + 1j * edge.imag for angle in np.linspace(-1.35, 1.35, 9)]
    for left, right, color in zip(seams, seams[1:], SPECTRUM, strict=False):
        canvas.fill(np.concatenate([left, right[::-1]]), GOLD, color, color, color, run=(-0.6j, 1j), gap=0.008)
    for side in (-1, 1):
        canvas.fill(ribbon(curve(side * 0.15 - 0.5j, side * 0.11 - 0.74j), 0.011), CREAM)
    canvas.feather(curve(-0.72j, -0.5j), 0.04, CORAL, GOLD, CREAM, belly=0.3, gap=0)
    canvas.fill(np.array([-0.14 - 0.74j, 0.14 - 0.74j, 0.11 - 0.94j, -0.11 - 0.94j]), CORAL, GOLD, run=(-1j, -0.7j))
    for base, size in ((-0.66 - 0.45j, 1.0), (0.66 - 0.72j, 0.85)):
        for offset, radius in ((-0.17, 0.11), (0, 0.19), (0.18, 0.13)):
            puff = arc(base + offset * size, radius * size, radius * size, 0, 180)
            canvas.fill(puff, CYAN, "white", run=(base - 0.05j, base + 0.12j))
    return canvas


def planet() -> Canvas:
    canvas, tilt = Canvas(), turn(22)

    def rings(start: float, end: float) -> None:
        for inner, outer, colors in ((0.66, 0.8, (MINT, CYAN, BLUE)), (0.85, 1.02, (CYAN, BLUE, VIOLET))):
            band = [arc(0, outer, outer * 0.32, start, end), arc(0, inner, inner * 0.32, end, start)]
            canvas.fill(np.concatenate(band) * tilt, *colors, run=(-1, 1))

    rings(-2, 182)
    bands = (VIOLET, PINK, CORAL, ORANGE, CORAL, GOLD, ORANGE, CREAM, GOLD)
    canvas.fill(disc(0, 0.5), *bands, run=(-0.5j * tilt, 0.5j * tilt), gap=0.02)
    rings(180, 360)
    for centre, size in ((-0.68 + 0.52j, 0.15), (-0.35 + 0.72j, 0.08), (0.66 - 0.5j, 0.13), (0.36 - 0.7j, 0.07)):
        circle = disc(0, 1)
        canvas.fill(centre + size * (circle.real**3 + 1j * circle.imag**3), CREAM)
    return canvas


def wordmark() -> Canvas:
    """VOLERY, in round strokes of our own, so that it needs no font."""
    canvas = Canvas(1024, 256)
    bowl = np.concatenate([curve(1j, 0.34 + 1j), arc(0.34 + 0.72j, 0.28, 0.28, 90, -90), curve(0.34 + 0.44j, 0.44j)])
    letters = (
        (0.0, [curve(1j, 0.4), curve(0.4, 0.8 + 1j)]),
        (1.04, [arc(0.48 + 0.5j, 0.48, 0.5)]),
        (2.36, [curve(1j, 0), curve(0, 0.54)]),
        (3.24, [curve(1j, 0), curve(0, 0.56), curve(0.5j, 0.46 + 0.5j), curve(1j, 0.56 + 1j)]),
        (4.16, [curve(1j, 0), bowl, curve(0.3 + 0.44j, 0.64)]),
        (5.04, [curve(1j, 0.38 + 0.45j), curve(0.76 + 1j, 0.38 + 0.45j), curve(0.38 + 0.45j, 0.38)]),
    )
    for left, strokes in letters:
        for stroke in strokes:
            spine = (stroke + left - 2.9 - 0.5j) * 0.325
            spine = spine[np.append(True, np.abs(np.diff(spine)) > 1e-9)]
            for shape in (ribbon(spine, 0.03), disc(spine[0], 0.03), disc(spine[-1], 0.03)):
                canvas.fill(shape, *SPECTRUM, run=(-0.95, 0.95))
    return canvas


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(__file__).resolve().parent.parent / "data/pictures"
    )
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for draw in (bird, butterfly, balloon, planet, wordmark):
        draw().image.reduce(OVERSAMPLE).save(folder / f"{draw.__name__}.png", optimize=True)


if __name__ == "__main__":
    main()
