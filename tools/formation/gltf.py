"""A glTF scene as one mesh: every primitive in its place, with its colours."""

import struct
import tempfile
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from .assimp import Node, Primitive, Properties, Scene, import_scene
from .errors import InputError, warn
from .gltf_file import REMEDY, linked_file, stage
from .materials import Material, Paint, Texture
from .mesh import Mesh
from .points import Floats

_BASE, _EMISSIVE = 1, 4  # assimp's kinds of texture
_FAINTEST_BLENDED = 0.1  # glass is kept, and the clear ground of a logo is not


def read_gltf(data: bytes, path: Path) -> Mesh:
    try:
        with tempfile.TemporaryDirectory() as folder:
            scene = import_scene(stage(data, path, Path(folder)), REMEDY)
    except OSError as error:
        raise InputError(f"cannot copy the model for assimp to read: {error.strerror}") from error
    with np.errstate(all="ignore"):  # the caller reports vertices that are not finite
        return _merged(scene, path)


def _merged(scene: Scene, path: Path) -> Mesh:
    placed = [(node, scene.primitives[index]) for node in scene.nodes for index in node.primitives]
    placed = [(node, primitive) for node, primitive in placed if len(primitive.vertices)]
    if not placed:
        raise InputError("the scene holds no mesh; export it again with the objects selected")
    to_world = {node.name: node.to_world for node in scene.nodes}
    faces = {size: [np.empty((0, size), np.int64)] for size in (1, 2, 3)}
    first = 0
    for node, primitive in placed:
        is_mirrored = np.linalg.det(node.to_world) < 0
        faces[primitive.faces.shape[1]].append(first + primitive.faces[:, :: -1 if is_mirrored else 1])
        first += len(primitive.vertices)
    triangles = np.concatenate(faces[3])
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]  # strips are joined by such
    return Mesh(
        np.concatenate([_posed(primitive, node, to_world) for node, primitive in placed]),
        triangles.ravel(),
        np.full(len(triangles), 3),
        np.concatenate(faces[2]),
        paint=_paint([primitive for _, primitive in placed], scene, path),
    )


def _posed(primitive: Primitive, node: Node, to_world: dict[bytes, Floats]) -> Floats:
    """A skinned mesh follows its bones, and any other its node."""

    def moved(vertices: Floats, matrix: Floats) -> Floats:
        result: Floats = vertices @ matrix[:3, :3].T + matrix[:3, 3]
        return result

    total, weights = np.zeros(primitive.vertices.shape), np.zeros((len(primitive.vertices), 1))
    for bone in primitive.bones:
        if bone.node in to_world and (bone.vertices < len(total)).all():
            pulled = moved(primitive.vertices[bone.vertices], to_world[bone.node] @ bone.offset)
            np.add.at(total, bone.vertices, pulled * bone.weights[:, None])
            np.add.at(weights, bone.vertices, bone.weights[:, None])
    return np.where(weights > 0, total / weights, moved(primitive.vertices, node.to_world))


def _paint(primitives: list[Primitive], scene: Scene, path: Path) -> Paint | None:
    materials: dict[Material, int] = {}
    numbers, tints, uvs = [], [], []
    lacks_uvs = False
    for primitive in primitives:
        properties, count = scene.materials[primitive.material], len(primitive.vertices)
        color, kind = _color(properties)
        texture, places = _texture(properties, kind, scene, path), _uvs(properties, kind, primitive)
        lacks_uvs |= bool(texture) and places is None
        cutoffs = {"MASK": _floats(properties, "$mat.gltf.alphaCutoff", 0, 0.5)[0], "BLEND": _FAINTEST_BLENDED}
        cutoff = cutoffs.get(_string(properties, "$mat.gltf.alphaMode", 0), 0)
        material = Material(color, None if places is None else texture, cutoff)
        numbers.append(np.full(count, materials.setdefault(material, len(materials))))
        tint = np.ones((count, 4)) if primitive.colors is None else primitive.colors.copy()
        if not tint[:, 3].any():  # assimp gives colours of three channels an alpha of 0
            tint[:, 3] = 1
        tints.append(tint)
        uvs.append(np.zeros((count, 2)) if places is None else places)
    if lacks_uvs:
        warn("left out a texture whose coordinates are missing or packed; export the model with plain UVs")
    if list(materials) == [Material()] and all(primitive.colors is None for primitive in primitives):
        return None
    return Paint(list(materials), np.concatenate(numbers), np.concatenate(tints), np.concatenate(uvs))


def _color(properties: Properties) -> tuple[tuple[float, ...], int]:
    """Give a material's colour, and the kind of texture that goes with it. A black one that glows is its glow."""
    base, glow = _floats(properties, "$clr.diffuse", 0, 1, 1, 1, 1), _floats(properties, "$clr.emissive", 0, 0, 0, 0)
    if max(base[:3]) < 0.01 < max(glow):
        return (*glow, base[3]), _EMISSIVE
    return base, _BASE


def _texture(properties: Properties, kind: int, scene: Scene, path: Path) -> Texture | None:
    if not (name := _string(properties, "$tex.file", kind)):
        return None
    wraps = _integer(properties, "$tex.mapmodeu", kind), _integer(properties, "$tex.mapmodev", kind)
    if name.startswith("*") and name[1:].isdecimal() and int(name[1:]) < len(scene.textures):
        return Texture(f"number {int(name[1:]) + 1}", scene.textures[int(name[1:])], wraps)
    return Texture(unquote(name), linked_file(name, path) or b"", wraps)


def _uvs(properties: Properties, kind: int, primitive: Primitive) -> Floats | None:
    if (channel := _integer(properties, "$tex.uvwsrc", kind)) >= len(primitive.uvs):
        return None
    # assimp restates KHR_texture_transform as one about the picture's centre, so that is undone first.
    shift_u, shift_v, scale_u, scale_v, turn = _floats(properties, "$tex.uvtrafo", kind, 0, 0, 1, 1, 0)
    cos, sin = np.cos(turn), -np.sin(turn)
    offset_u = shift_u - scale_u * (1 + sin - cos) / 2
    offset_v = scale_v * (sin + cos - 1) / 2 + 1 - scale_v - shift_v
    u, v = primitive.uvs[channel][:, 0] * scale_u, (1 - primitive.uvs[channel][:, 1]) * scale_v
    uvs: Floats = np.stack([offset_u + u * cos + v * sin, 1 - (offset_v - u * sin + v * cos)], axis=1)
    return uvs


def _floats(properties: Properties, key: str, kind: int, *default: float) -> tuple[float, ...]:
    value = properties.get((key, kind), b"")
    return struct.unpack_from(f"={len(default)}f", value) if len(value) >= 4 * len(default) else default


def _integer(properties: Properties, key: str, kind: int) -> int:
    return int.from_bytes(properties.get((key, kind), b""), "little")


def _string(properties: Properties, key: str, kind: int) -> str:
    return properties.get((key, kind), b"")[4:-1].decode(errors="replace")  # after its length, before its zero
