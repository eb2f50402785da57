"""The `model` kind on glTF and GLB files."""

import base64
import io
import json
import struct
import subprocess

import numpy as np
import pytest
from formation_support import distances, make, messages, needs, refusal, save
from PIL import Image

pytestmark = needs("assimp")

TETRAHEDRON = np.float32([(0, 0, 0), (4, 0, 0), (0, 2.5, 0), (0, 0, 1)])
FACES = np.uint16([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3])
SQUARE = np.float32([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)])
LINES, LINE_LOOP, STRIP, FAN = 1, 2, 5, 6
# The tetrahedron with normals, from draco_encoder.
DRACO = (
    "RFJBQ08CAgEBAAAABAQBAwAAAS8BARCAA4D5gwL/AAAAAQABAAkDAAACAQEJAwABAwEBAQARPwFAAQAAAAAAAIAAAAHA/38AAALAAAABAALAAAAA"
    "AAAA//8AAAAAAAAAAAAAAAAAAAAAgEAQBgMBAAkDbRsTJQlxGwRHI9yAJNv/vzmAUyAA/wAAAH8AAABJA+cGhAg="
)


class Model:
    def __init__(self, **members):
        self.binary = b""
        self.document = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}
        self.document |= {"meshes": [], "accessors": [], "bufferViews": []} | members

    def view(self, data):
        self.document["bufferViews"].append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data + bytes(-len(data) % 4)
        return len(self.document["bufferViews"]) - 1

    def accessor(self, array, normalized=False):
        shape = {(): "SCALAR", (4, 4): "MAT4"}.get(array.shape[1:]) or f"VEC{array.shape[1]}"
        kind = {"uint8": 5121, "uint16": 5123, "float32": 5126}[array.dtype.name]
        accessor = {"bufferView": self.view(array.tobytes()), "componentType": kind, "count": len(array), "type": shape}
        self.document["accessors"].append(accessor | {"normalized": normalized})
        return len(self.document["accessors"]) - 1

    def primitive(self, positions, indices=None, attributes=(), **members):
        arrays = {"POSITION": positions, **dict(attributes)}
        members["attributes"] = {
            name: self.accessor(array, array.dtype != np.float32 and name != "JOINTS_0")
            for name, array in arrays.items()
        }
        return members | ({} if indices is None else {"indices": self.accessor(indices)})

    def mesh(self, *arguments, **members):
        self.document["meshes"].append({"primitives": [self.primitive(*arguments, **members)]})
        return self

    def gltf(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        buffers = [{"byteLength": len(self.binary), "uri": uri}]
        return json.dumps(self.document | {"buffers": buffers}, ensure_ascii=False)

    def glb(self):
        text = json.dumps(self.document | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(self.binary)) + b"BIN\0"
        return b"glTF" + struct.pack("<II", 2, 12 + len(body + self.binary)) + body + self.binary


def tetrahedron(**members):
    return Model(**members).mesh(TETRAHEDRON, FACES)


def fitted(points):
    return (points - (points.min(0) + points.max(0)) / 2) / (np.ptp(points, axis=0).max() / 2)


def passes_through(path, corners):
    return distances(fitted(np.array(corners, float)), make("model", path, "--points", 200)[0]).min(1).max() < 3e-4


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.gltf", tetrahedron().gltf()),
        ("-é $(a).GLB", tetrahedron().glb()),
        ("glb by another name.obj", tetrahedron().glb()),
        ("byte order mark.gltf", "\ufeff" + tetrahedron().gltf()),
        ("escaped.gltf", tetrahedron().gltf("my%20donn%C3%A9es.bin")),
        ("not escaped.gltf", tetrahedron().gltf("my données.bin")),
        ("split vertices.glb", Model().mesh(TETRAHEDRON[FACES]).glb()),
        ("no scene.glb", tetrahedron(scenes=[]).glb()),
        ("far away.glb", Model().mesh(TETRAHEDRON + np.float32(1e6), FACES).glb()),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_every_spelling_gives_what_an_obj_does(tmp_path, name, content):
    save(tmp_path / "my données.bin", tetrahedron().binary)
    obj = "v %s %s %s\n" * 4 % tuple(TETRAHEDRON.ravel()) + "f %s %s %s\n" * 4 % tuple(FACES + 1)
    expected, _ = make("model", save(tmp_path / "a.obj", obj), "--points", 40)
    assert make("model", save(tmp_path / name, content), "--points", 40)[0].tolist() == expected.tolist()


def test_draco_is_read(tmp_path):
    name = "KHR_draco_mesh_compression"
    model = Model(extensionsUsed=[name], extensionsRequired=[name])
    vectors = {"componentType": 5126, "count": 7, "type": "VEC3"}
    model.document["accessors"] = [vectors, vectors, {"componentType": 5123, "count": 12, "type": "SCALAR"}]
    attributes = {"attributes": {"POSITION": 0, "NORMAL": 1}}
    packed = {name: {"bufferView": model.view(base64.b64decode(DRACO)), **attributes}}
    model.document["meshes"] = [{"primitives": [{"indices": 2, "extensions": packed, **attributes}]}]
    assert passes_through(save(tmp_path / "a.glb", model.glb()), TETRAHEDRON)


def test_nodes_place_each_instance_of_the_chosen_scene(tmp_path):
    quarter_turn_about_z = [0, 0, 0.5**0.5, 0.5**0.5]
    nodes = [
        {"mesh": 0, "translation": [99, 0, 0]},
        {"rotation": quarter_turn_about_z, "scale": [2, 1, 1], "children": [2]},
        {"mesh": 0, "translation": [1, 0, 0]},
        {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
    ]
    model = tetrahedron(nodes=nodes, scenes=[{"nodes": [0]}, {"nodes": [1, 3]}], scene=1)
    corners = [corner for x, y, z in TETRAHEDRON for corner in ((-y, 2 * (x + 1), z), (-x, y, z + 5))]
    assert passes_through(save(tmp_path / "a.glb", model.glb()), corners)


def test_a_skin_follows_its_bones_and_not_its_node(tmp_path):
    bones = [{"name": "bone", "translation": [0, 1, 0]}, {"name": "bone", "translation": [0, 0, 4]}]
    model = Model(nodes=[{"mesh": 0, "skin": 0, "scale": [9, 1, 1]}, *bones], scenes=[{"nodes": [0, 1, 2]}])
    weights = np.float32([(1, 0, 0, 0)] * 3 + [(0.5, 0.5, 0, 0)])
    model.mesh(TETRAHEDRON, FACES, {"JOINTS_0": np.uint8([(0, 1, 0, 0)] * 4), "WEIGHTS_0": weights})
    unbind = np.float32([np.eye(4), np.eye(4)])
    unbind[0, 3, 1] = -1
    model.document["skins"] = [{"joints": [1, 2], "inverseBindMatrices": model.accessor(unbind)}]
    assert passes_through(save(tmp_path / "a.glb", model.glb()), [*TETRAHEDRON[:3], (0, 0, 3)])


@pytest.mark.parametrize(
    ("mode", "order"),
    [(STRIP, [0, 1, 2, 3, 3]), (FAN, [0, 1, 3, 2]), (LINE_LOOP, [0, 1, 3, 2]), (LINES, [0, 1, 1, 3, 3, 2, 2, 0])],
)
def test_every_mode_gives_a_squares_outline(tmp_path, mode, order):
    path = save(tmp_path / "a.glb", Model().mesh(SQUARE, np.uint8(order), mode=mode).glb())
    positions, _ = make("model", path, "--crease", 10, "--points", 41)
    assert (np.abs(positions).max(1) == 1).all()
    assert distances(np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]), positions).min(1).max() < 0.15


def test_points_are_a_cloud(tmp_path):
    model = Model().mesh(SQUARE, None, {"COLOR_0": np.uint8([(255, 0, 0, 255)] * 4)}, mode=0)
    positions, colors = make("model", save(tmp_path / "a.glb", model.glb()))
    assert (sorted(positions.tolist()), colors.tolist()) == (sorted(fitted(SQUARE).tolist()), [[255, 0, 0]] * 4)


def test_colours_are_linear_and_multiply(tmp_path):
    """In sRGB, half of the light is 188 and a quarter is 137."""
    half = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.5, 1]}, "alphaMode": "MASK"}
    neon = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0, 1, 0.25]}
    parts = [
        ({}, {"material": 0}, [255, 188, 188]),
        ({"COLOR_0": np.float32([(1, 0.5, 0)] * 4)}, {"material": 0}, [255, 137, 0]),
        ({"COLOR_0": np.uint16([(0, 16384, 65535, 65535)] * 4)}, {}, [0, 137, 255]),
        ({}, {"material": 1}, [0, 255, 137]),
        ({}, {}, [255, 255, 255]),
    ]
    model = Model(materials=[half, neon])
    primitives = [
        model.primitive(SQUARE + np.float32([0, 0, k]), None, attributes, mode=STRIP, **members)
        for k, (attributes, members, _) in enumerate(parts)
    ]
    model.document["meshes"] = [{"primitives": primitives}]
    path = save(tmp_path / "a.glb", model.glb())
    positions, colors = make("model", path, "--surface", "--points", 100)
    assert colors.tolist() == [parts[round(2 * z + 2)][2] for z in positions[:, 2]]
    assert "--surface keeps them" in messages("model", path, "--points", 50)


PIXELS = np.uint8([[(255, 0, 0, 255), (0, 200, 0, 255)], [(0, 0, 255, 255), (90, 90, 90, 0)]])


def textured(image, transform=None, uvs=None, **material):
    reference = {"index": 0, "extensions": {"KHR_texture_transform": transform} if transform else {}}
    materials = [{"pbrMetallicRoughness": {"baseColorTexture": reference}, **material}]
    model = Model(materials=materials, textures=[{"source": 0}], extensionsUsed=["KHR_texture_transform"])
    embedded = isinstance(image, bytes)
    model.document["images"] = [{"bufferView": model.view(image), "mimeType": "image/png"} if embedded else image]
    uvs = np.float32([(0, 1), (1, 1), (0, 0), (1, 0)]) if uvs is None else uvs
    return model.mesh(SQUARE, None, {"TEXCOORD_0": uvs}, mode=STRIP, material=0)


def encoded(kind):
    Image.fromarray(PIXELS).save(stream := io.BytesIO(), kind, lossless=True, exact=True)
    return stream.getvalue()


@pytest.mark.parametrize("case", ["embedded", "linked", "data", "webp", "turned", "cut out"])
def test_textures(tmp_path, case):
    png = save(tmp_path / "é map.png", encoded("PNG")).read_bytes()
    image = {
        "linked": {"uri": "%C3%A9%20map.png"},
        "data": {"uri": "data:image/png;base64," + base64.b64encode(png).decode()},
        "webp": encoded("WEBP"),
    }.get(case, png)
    transform = {"rotation": np.pi / 2, "offset": [2, 1]} if case == "turned" else None
    model = textured(image, transform, alphaMode="BLEND" if case in ("cut out", "webp") else "OPAQUE")
    if case == "webp":
        model.document["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
        model.document["extensionsRequired"] = ["EXT_texture_webp"]
    positions, colors = make("model", save(tmp_path / "a.glb", model.glb()), "--surface", "--points", 999)
    inner = np.abs(positions[:, :2]).min(1) > 0.06
    x, y, _ = positions[inner].T
    seen = (np.rot90(PIXELS, -1) if transform else PIXELS)[(y < 0) * 1, (x > 0) * 1]
    assert (colors[inner] == seen[:, :3]).all()
    assert (len(np.unique(positions, axis=0)), seen[:, 3].all()) == (999, case in ("cut out", "webp"))


@pytest.mark.parametrize(
    ("model", "warning"),
    [
        (textured({"uri": "gone.png"}), "left out the texture 'gone.png'"),
        (textured({}), "left out the texture 'number 1'"),
        (textured(encoded("PNG"), uvs=np.uint16(SQUARE[:, :2])), "coordinates are missing or packed"),
        (tetrahedron(extensionsUsed=["EXT_mesh_gpu_instancing"]), "each mesh stands once"),
    ],
)
def test_losses_draw_a_warning(tmp_path, model, warning):
    assert warning in messages("model", save(tmp_path / "a.glb", model.glb()), "--surface", "--points", 9)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tetrahedron().glb()[:-9], "a.glb: error: the file is cut short"),
        (b"glTF\2\0", "cut short"),
        (tetrahedron().gltf()[:-9], "a.glb:1: error: the model is cut short or damaged"),
        (tetrahedron().gltf("gone%20away.bin"), "the model's data is in 'gone away.bin', which is not beside it"),
        (tetrahedron().gltf("short.bin"), "short.bin: error: the file is cut short: it holds 3 of 72 bytes"),
        (tetrahedron(extensionsRequired=["EXT_meshopt_compression"]).glb(), "needs 'EXT_meshopt_compression'"),
        (tetrahedron(asset={"version": "1.0"}).gltf(), "this is glTF '1.0'"),
        (tetrahedron(nodes=[{}]).glb(), "the scene holds no mesh"),
        (tetrahedron(nodes=[{"mesh": 0, "children": [0]}]).glb(), "the model is damaged"),
        (Model().mesh(TETRAHEDRON, np.uint8([0, 1, 2, 0, 1, 4])).glb(), "a face names a vertex that is not there"),
        (Model().mesh(TETRAHEDRON + np.float32("nan"), FACES).glb(), "vertex 1 is infinite or not a number"),
    ],
    ids=lambda value: value if isinstance(value, str) and "{" not in value else "",
)
def test_faults_are_named(tmp_path, content, message):
    save(tmp_path / "short.bin", "abc")
    assert message in refusal("model", save(tmp_path / "a.glb", content))


def test_a_missing_assimp_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install assimp-utils" in refusal("model", save(tmp_path / "a.glb", tetrahedron().glb()))


def test_a_dump_of_another_version_is_refused(tmp_path, monkeypatch):
    real_run = subprocess.run

    def newer_assimp(command, **options):
        result = real_run(command, **options)
        with (options["cwd"] / command[3]).open("r+b") as dump:
            dump.seek(44)
            dump.write(struct.pack("=2I", 2, 1))
        return result

    monkeypatch.setattr(subprocess, "run", newer_assimp)
    assert "writes version 2.1 of its binary dump" in refusal("model", save(tmp_path / "a.glb", tetrahedron().glb()))
