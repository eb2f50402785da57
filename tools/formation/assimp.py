"""A scene as assimp imports it. Its command runs the import, and hands the result over as a binary dump."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .errors import InputError
from .files import decode
from .points import Floats, Ints
from .programs import run_program

Properties = dict[tuple[str, int], bytes]  # of a material, by key and kind of texture

_HEADER = 512
_SIGNATURE, _VERSION = b"ASSIMP.binary-dump.", (1, 0)
_TEXTURE, _MESH, _SCENE, _BONE, _ANIMATION, _NODE, _MATERIAL, _PROPERTY = (
    0x1236, 0x1237, 0x1239, 0x123A, 0x123B, 0x123C, 0x123D, 0x123E,
)  # fmt: skip
_HAS_POSITIONS, _HAS_NORMALS, _HAS_TANGENTS, _HAS_UVS, _HAS_COLORS = 1, 2, 4, 0x100, 0x10000


@dataclass(frozen=True)
class Bone:
    node: bytes
    offset: Floats  # from the mesh to the bone
    vertices: Ints
    weights: Floats


@dataclass(frozen=True)
class Primitive:
    vertices: Floats
    faces: Ints  # rows of one, two or three vertices
    colors: Floats | None
    uvs: list[Floats]
    material: int
    bones: list[Bone]


@dataclass(frozen=True)
class Node:
    name: bytes
    to_world: Floats
    primitives: list[int]


@dataclass(frozen=True)
class Scene:
    nodes: list[Node]
    primitives: list[Primitive]
    materials: list[Properties]
    textures: list[bytes]  # the embedded picture files


def import_scene(model: Path, remedy: str) -> Scene:
    """`model` lies in a scratch folder, which takes the dump too."""
    command = ["assimp", "export", model.name, "scene.assbin", "-fassbin", "--show-log"]
    result = run_program(command, "assimp-utils", "reading glTF", folder=model.parent)
    log = decode(result.stdout + result.stderr)
    if "out-of-range indices" in log:  # it drops those faces and carries on
        raise InputError(f"the model is damaged: a face names a vertex that is not there; {remedy}")
    if result.returncode:
        causes = re.findall(r"ERROR: (?:Failed to load file: )?(?:GLTF: )?(.+)", log)
        raise InputError(f"the model is damaged: {causes[0][:200] if causes else 'assimp crashed on it'}; {remedy}")
    try:
        dump = _Chunk(memoryview(model.with_name("scene.assbin").read_bytes()))
        _check_version(bytes(dump.take(_HEADER)))
        with np.errstate(all="ignore"):
            return _scene(dump.chunk(_SCENE))
    except (OSError, ValueError, struct.error) as error:
        raise InputError(f"cannot read what assimp made of the model; {remedy}") from error


def _check_version(header: bytes) -> None:
    """Another version may lay its numbers out differently, and would be misread without a sign."""
    version = struct.unpack_from("=2I", header, 44)
    if not header.startswith(_SIGNATURE) or version != _VERSION:
        found = "version {}.{}".format(*version) if header.startswith(_SIGNATURE) else "an unknown kind"
        raise InputError(
            f"this assimp writes {found} of its binary dump, and only {_VERSION[0]}.{_VERSION[1]} can be read; "
            "install assimp 5, or export the model as OBJ or PLY"
        )


class _Chunk:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, size: int) -> memoryview:
        if size > len(self.rest):
            raise ValueError("cut short")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def counts(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f"={count}I", self.take(4 * count))

    def floats(self, rows: int, columns: int) -> Floats:
        return np.frombuffer(self.take(4 * rows * columns), np.float32).reshape(rows, columns).astype(np.float64)

    def string(self) -> bytes:
        return bytes(self.take(*self.counts(1)))

    def chunk(self, expected: int) -> "_Chunk":
        kind, size = self.counts(2)
        if kind != expected:
            raise ValueError("unknown chunk")
        return _Chunk(self.take(size))


def _scene(chunk: _Chunk) -> Scene:
    _, meshes, materials, animations, textures, _, _ = chunk.counts(7)
    scene = Scene(_nodes(chunk.chunk(_NODE)), [_primitive(chunk.chunk(_MESH)) for _ in range(meshes)], [], [])
    scene.materials.extend(_material(chunk.chunk(_MATERIAL)) for _ in range(materials))
    for _ in range(animations):
        chunk.chunk(_ANIMATION)
    for _ in range(textures):
        texture = chunk.chunk(_TEXTURE)
        size, _ = texture.counts(2)
        scene.textures.append(bytes(texture.rest[len(texture.rest) - size :]))
    return scene


def _nodes(root: _Chunk) -> list[Node]:
    nodes, waiting = [], [(root, np.eye(4))]
    for chunk, parent in waiting:
        name, to_world = chunk.string(), parent @ chunk.floats(4, 4)
        children, meshes, _ = chunk.counts(3)
        nodes.append(Node(name, to_world, list(chunk.counts(meshes))))
        waiting.extend((chunk.chunk(_NODE), to_world) for _ in range(children))
    return nodes


def _primitive(chunk: _Chunk) -> Primitive:
    _, count, face_count, bones, material, parts = chunk.counts(6)
    vertices = chunk.floats(count if parts & _HAS_POSITIONS else 0, 3)
    chunk.take(12 * count * (bool(parts & _HAS_NORMALS) + 2 * bool(parts & _HAS_TANGENTS)))
    colors = [chunk.floats(count, 4) for k in range(8) if parts & _HAS_COLORS << k]
    uvs = []
    for _ in range((parts // _HAS_UVS & 0xFF).bit_count()):
        chunk.counts(1)
        uvs.append(chunk.floats(count, 3)[:, :2])
    # The faces of a glTF primitive are all of one size.
    size = struct.unpack_from("=H", chunk.rest)[0] if face_count else 1
    face = np.dtype([("size", "u2"), ("corners", "u2" if count < 1 << 16 else "u4", (size,))])
    faces = np.frombuffer(chunk.take(face_count * face.itemsize), face)["corners"].astype(np.int64)
    skeleton = [_bone(chunk.chunk(_BONE)) for _ in range(bones)]
    return Primitive(vertices, faces, colors[0] if colors else None, uvs, material, skeleton)


def _bone(chunk: _Chunk) -> Bone:
    name, (count,), offset = chunk.string(), chunk.counts(1), chunk.floats(4, 4)
    weights = np.frombuffer(chunk.take(8 * count), np.dtype([("vertex", "u4"), ("weight", "f4")]))
    return Bone(name, offset, weights["vertex"].astype(np.int64), weights["weight"].astype(np.float64))


def _material(chunk: _Chunk) -> Properties:
    properties = {}
    for _ in range(*chunk.counts(1)):
        entry = chunk.chunk(_PROPERTY)
        key, (texture_kind, _, size, _) = entry.string(), entry.counts(4)
        properties[key.decode(), texture_kind] = bytes(entry.take(size))
    return properties
