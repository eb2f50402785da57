"""From arguments to files."""

import os
import re
import signal
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from . import PROGRAM, picture, shapes
from .arguments import CLOUD_POINTS, CURVE_POINTS, build_parser
from .darkness import lightened, warn_if_dark
from .errors import InputError, warn
from .files import read_bytes, write_all
from .mesh import edge_stroke, surface_cloud
from .model import read_model
from .points import Formation, to_json
from .preview import preview_png
from .stroke import subdivide
from .svg import draw_svg
from .svg_markup import read_drawing
from .table import read_table
from .text import text_cloud

# Such an output is a slip, and could replace someone's logo or model.
_SOURCE_SUFFIX = re.compile(r"\.(png|jpe?g|gif|bmp|tiff?|webp|svgz?|obj|mtl|stl|ply|gltf|glb|csv|xlsx)", re.IGNORECASE)


def run(argv: list[str]) -> int:
    parser = build_parser()
    args, strays = parser.parse_known_args(argv)
    if strays:
        hint = "" if strays[0].startswith("-") else "; put a text or a name that has spaces in quotes"
        parser.error(f"unrecognized arguments: {' '.join(strays)}{hint}")
    paths = [os.path.realpath(path) for path in (args.file, args.output, args.preview) if path]
    if len(set(paths)) < len(paths):
        parser.error("the input, the output and the preview must be different files")
    if _SOURCE_SUFFIX.fullmatch(args.output.suffix):
        parser.error(f"a formation is JSON, so end -o with .json, not {args.output.suffix}; --preview draws a picture")
    try:
        _export(args)
    except InputError as error:
        print(error.naming(args.file), file=sys.stderr)
        return 1
    except MemoryError:
        print(f"{PROGRAM}: error: out of memory; try fewer points or a smaller file", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _export(args: Namespace) -> None:
    formation = _make(args)
    if args.kind != "text":  # which has its size already
        formation = formation.fitted()
    if args.up == "z":  # a turn about X, never a mirror
        formation = replace(formation, positions=formation.positions[:, [0, 2, 1]] * [1, 1, -1])
    count = len(formation.positions)
    if args.color:
        formation = replace(formation, colors=np.full((count, 3), args.color, np.float64))
    if formation.colors is not None and args.lighten:
        formation = replace(formation, colors=lightened(formation.colors))
    elif formation.colors is not None and not args.color:
        warn_if_dark(formation.colors, args.kind == "image" and not args.background)
    name = args.name or (args.file.stem if args.file else getattr(args, "string", args.kind))
    name = os.fsencode(name).decode(errors="replace")  # a file's name need not be Unicode
    outputs: dict[Path, Iterable[bytes]] = {}
    if args.preview:
        outputs[args.preview] = [preview_png(formation)]
    outputs[args.output] = to_json(formation, name, args.decimals)
    write_all(outputs)
    if "-" not in map(str, outputs):
        is_path = formation.is_path and formation.colors is None
        component = "FormationComponent" + ("Wireframe" if is_path else "PointCloud")
        print(f"{args.output}: {count:,} points for {component}", file=sys.stderr)


def _make(args: Namespace) -> Formation:
    curve, cloud = args.points or CURVE_POINTS, args.points or CLOUD_POINTS
    match args.kind:
        case "cube":
            return shapes.cube(cloud if args.surface else args.points or 16, args.surface)
        case "sphere":
            return shapes.sphere_surface(cloud) if args.surface else shapes.sphere(curve, args.turns)
        case "lorenz":
            return shapes.lorenz(curve, args.duration)
        case "torus-knot":
            return shapes.torus_knot(curve, args.p, args.q)
        case "superformula":
            return shapes.superformula(curve, args.turns, args.m, args.n1, args.n2, args.n3)
        case "model":
            return _from_model(args)
        case "image":
            return _from_picture(args)
        case "text":
            return text_cloud(args.string, args.font, cloud, args.letter_height)
        case _:
            return _from_table(args)


def _from_model(args: Namespace) -> Formation:
    mesh = read_model(args.file)
    if not len(mesh.sizes) and not len(mesh.lines):
        warn("the model has no faces or edges, so its vertices are used as a cloud")
        colors = (
            mesh.paint.shade(np.arange(len(mesh.vertices)), lambda values: values)[0] if mesh.paint else mesh.colors
        )
        cloud = Formation(mesh.vertices, colors).as_cloud()
        return cloud.picked(args.points or min(len(mesh.vertices), CLOUD_POINTS))
    if not args.surface:
        has_colors = not mesh.paint.is_grey() if mesh.paint else mesh.colors is not None and np.ptp(mesh.colors) > 2
        if has_colors and len(mesh.sizes) and not args.color:
            warn("the model has colours, which a path does not show; --surface keeps them")
        return edge_stroke(mesh, args.points, args.crease)
    if not len(mesh.sizes):
        raise InputError("the model has lines but no faces; leave out --surface")
    return surface_cloud(mesh, args.points or CLOUD_POINTS)


def _from_picture(args: Namespace) -> Formation:
    data, count = read_bytes(args.file), args.points or CLOUD_POINTS
    if image := picture.decode_picture(data):
        color = picture.background_color(image, args.background)
        return picture.picture_cloud(picture.without_background(image, color), count)
    if drawing := read_drawing(data, args.file):
        return picture.picture_cloud(draw_svg(drawing, args.background, count), count)
    raise InputError("this is not a picture that can be read; export it as PNG, JPEG or SVG")


def _from_table(args: Namespace) -> Formation:
    rows = read_table(args.file, args.columns, knows_up=bool(args.up)).fitted()
    if args.cloud:
        rows = rows.as_cloud()
    if not args.points:
        return rows
    if rows.is_path and args.points > len(rows.positions):
        return subdivide(rows, args.points)
    return rows.picked(args.points)
