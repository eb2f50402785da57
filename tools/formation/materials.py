"""The colours that materials and textures give to a model's surface."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .errors import InputError, quote, warn
from .files import read_bytes
from .picture import decode_picture
from .points import Floats, Ints

REPEAT, CLAMP, MIRROR = range(3)  # as assimp numbers them


def to_linear(levels: Floats) -> Floats:
    """From sRGB's 0 to 255, to amounts of light from 0 to 1."""
    value = levels.clip(0, 255) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def to_srgb(light: Floats) -> Floats:
    light = np.nan_to_num(light).clip(0, 1)
    return np.where(light <= 0.0031308, light * 12.92 * 255, (1.055 * light ** (1 / 2.4) - 0.055) * 255)


@dataclass(frozen=True)
class Texture:
    name: str
    source: Path | bytes  # empty if it is missing
    wraps: tuple[int, int] = (REPEAT, REPEAT)

    def pixels(self) -> NDArray[np.uint8] | None:
        try:
            if not self.source:
                raise InputError("it is missing; put it beside the model")
            image = decode_picture(read_bytes(self.source) if isinstance(self.source, Path) else self.source)
            if image is None:
                raise InputError("it is not a picture that can be read; save it as PNG or JPEG")
        except InputError as error:
            warn(f"left out the texture {quote(self.name)}: {error}")
            return None
        return np.asarray(image)


@dataclass(frozen=True)
class Material:
    color: tuple[float, ...] = (1, 1, 1, 1)  # linear, with alpha; the texture is multiplied by it
    texture: Texture | None = None
    cutoff: float = 0  # the surface is clear where its alpha is less


@dataclass(frozen=True)
class Paint:
    """A model's materials, and what each vertex, or each corner of a face, has of them."""

    materials: list[Material]
    material_of: Ints
    tints: Floats  # linear, with alpha; they multiply the material's colour
    uvs: Floats  # from the bottom left of the texture
    is_by_corner: bool = False  # since faces that share a vertex differ there
    _decoded: dict[Path | bytes, NDArray[np.uint8] | None] = field(default_factory=dict)

    def is_grey(self) -> bool:
        """Say whether all has one colour with no hue, as an exporter's default material does."""
        if any(material.texture for material in self.materials):
            return False
        colors = self.tints * np.array([material.color for material in self.materials])[self.material_of]
        return bool(np.ptp(colors[:, :3]) < 0.01)

    def shade(self, vertices: Ints, blend: Callable[[Floats], Floats]) -> tuple[Floats, NDArray[np.bool_]]:
        """Give the colours of points, and which are visible. Each lies by a vertex; `blend` interpolates to it."""
        which, uvs = self.material_of[vertices], blend(self.uvs)
        light = blend(self.tints) * np.array([material.color for material in self.materials])[which]
        for index, material in enumerate(self.materials):
            if texture := material.texture:
                if texture.source not in self._decoded:
                    self._decoded[texture.source] = texture.pixels()
                if (pixels := self._decoded[texture.source]) is not None:
                    light[which == index] *= _sample(pixels, uvs[which == index], texture.wraps)
        cutoffs = np.array([material.cutoff for material in self.materials])
        return to_srgb(light[:, :3]), ~(light[:, 3] < cutoffs[which])


def _sample(pixels: NDArray[np.uint8], uvs: Floats, wraps: tuple[int, int]) -> Floats:
    def texel(places: Floats, size: int, wrap: int) -> Ints:
        places = np.nan_to_num(places, posinf=0, neginf=0)
        if wrap != CLAMP:
            places = 1 - np.abs(places % 2 - 1) if wrap == MIRROR else places % 1
        return (places * size).clip(0, size - 1).astype(np.int64)

    height, width = pixels.shape[:2]
    levels = pixels[texel(1 - uvs[:, 1], height, wraps[1]), texel(uvs[:, 0], width, wraps[0])].astype(np.float64)
    return np.hstack([to_linear(levels[:, :3]), levels[:, 3:] / 255])
