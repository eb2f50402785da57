"""Preparing a glTF or GLB file for assimp, which passes in silence over what it cannot read."""

import json
import shutil
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from .errors import InputError, quote, warn
from .files import decode, find_linked

REMEDY = "export it again as glTF 2.0"
_GLB_OPENING = struct.Struct("<4sIII4s")  # the file's header, and that of its JSON
_DRACO = "KHR_draco_mesh_compression"
_READ_IF_REQUIRED = (_DRACO, "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_")
_PICTURE_EXTENSIONS = ("EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu", "MSFT_texture_dds")
_FLOAT = 5126


def stage(data: bytes, path: Path, folder: Path) -> Path:
    """Copy the model and its buffers into `folder`, under plain names. Give the model's path there."""
    is_binary = data.startswith(b"glTF")
    text, binary = _split_glb(data) if is_binary else (data, b"")
    try:
        document = json.loads(decode(text), strict=False)
    except json.JSONDecodeError as error:
        cause = f"the model is cut short or damaged: {error.msg}; {REMEDY}"
        raise InputError(cause, path, None if is_binary else error.lineno) from error
    try:
        _check(document)
        _simplify(document)
        for number, buffer in enumerate(document.get("buffers", [])):
            if not buffer.get("uri", "data:").startswith("data:"):
                shutil.copyfile(_buffer_file(buffer, path), folder / f"{number}.bin")
                buffer["uri"] = f"{number}.bin"
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"the model is damaged: its JSON is not laid out as glTF's is; {REMEDY}") from error
    text = json.dumps(document).encode()
    if is_binary:
        text += b" " * (-len(text) % 4)
        text = _GLB_OPENING.pack(b"glTF", 2, _GLB_OPENING.size + len(text) + len(binary), len(text), b"JSON") + text
    staged = folder / ("model.glb" if is_binary else "model.gltf")
    staged.write_bytes(text + binary)
    return staged


def linked_file(uri: str, model: Path) -> Path | None:
    """Names should be escaped as in a URL, but not every exporter does that."""
    return find_linked(unquote(uri), model.parent) or find_linked(uri, model.parent)


def _split_glb(data: bytes) -> tuple[bytes, bytes]:
    _, version, length, text_length, _ = _GLB_OPENING.unpack_from(data.ljust(_GLB_OPENING.size, b"\0"))
    if len(data) < max(length, _GLB_OPENING.size):
        raise InputError(f"the file is cut short after {len(data):,} bytes; ask for it again")
    if version != 2:
        raise InputError(f"this is glTF {version}; {REMEDY}")
    end = _GLB_OPENING.size + text_length
    return data[_GLB_OPENING.size : end], data[end:length]


def _buffer_file(buffer: dict[str, Any], model: Path) -> Path:
    file = linked_file(buffer["uri"], model)
    if file is None:
        cause = f"the model's data is in {quote(unquote(buffer['uri']))}, which is not beside it"
        raise InputError(f"{cause}; ask for that file too, or for a GLB")
    if (size := file.stat().st_size) < buffer["byteLength"]:
        cause = f"the file is cut short: it holds {size:,} of {buffer['byteLength']:,} bytes; ask for it again"
        raise InputError(cause, file)
    return file


def _check(document: dict[str, Any]) -> None:
    if "asset" not in document:
        raise InputError("this is not a model that can be read; export the model as glTF, OBJ, STL or PLY")
    if not (version := str(document["asset"]["version"])).startswith("2"):
        raise InputError(f"this is glTF {quote(version)}; {REMEDY}")
    if unread := [name for name in document.get("extensionsRequired", []) if not name.startswith(_READ_IF_REQUIRED)]:
        names = " and ".join(map(quote, unread))
        raise InputError(f"the model needs {names}, which cannot be read; export it plain, or compressed with Draco")
    if "EXT_mesh_gpu_instancing" in document.get("extensionsUsed", []):
        warn("EXT_mesh_gpu_instancing is not read, so each mesh stands once; export the model without GPU instances")
    if not document.get("meshes"):
        raise InputError("the file holds no mesh; export it again with the objects selected")


def _simplify(document: dict[str, Any]) -> None:
    """Say the same in the terms that assimp reads."""
    document.pop("animations", None)
    nodes = document.setdefault("nodes", [])
    for number, node in enumerate(nodes):
        node["name"] = str(number)  # bones find their nodes by name
    if not document.get("scenes"):  # a library of parts
        nodes += [] if nodes else [{"mesh": number} for number in range(len(document["meshes"]))]
        children = {child for node in nodes for child in node.get("children", [])}
        document["scenes"] = [{"nodes": [number for number in range(len(nodes)) if number not in children]}]
    for number, image in enumerate(document.get("images", []), 1):
        if "bufferView" not in image:  # one that the exporter could not find has no source at all
            image.setdefault("uri", f"number {number}")
    for texture in document.get("textures", []):
        for name in _PICTURE_EXTENSIONS:
            if name in texture.get("extensions", {}):
                texture.setdefault("source", texture["extensions"][name]["source"])
    accessors = document["accessors"]
    for primitive in (primitive for mesh in document["meshes"] for primitive in mesh["primitives"]):
        attributes = primitive["attributes"]
        uvs = [name for name in attributes if name.startswith("TEXCOORD_")]
        if any(accessors[attributes[name]]["componentType"] != _FLOAT for name in uvs):
            for name in uvs:  # it would take their bytes for floats
                del attributes[name]
                primitive.get("extensions", {}).get(_DRACO, {}).get("attributes", {}).pop(name, None)
