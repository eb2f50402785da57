"""The command line."""

import argparse
from collections.abc import Callable
from pathlib import Path

from . import PROGRAM, __version__
from .columns import Choice, parse_choice
from .mesh import MOST_DEFAULT_PATH_POINTS
from .values import Color, parse_color

MOST_POINTS = 10_000_000
CURVE_POINTS = 4000
CLOUD_POINTS = 20_000

_EXAMPLES = f"""examples:
  {PROGRAM} image logo.png -o logo.json --preview logo-preview.png
  {PROGRAM} model teapot.obj --surface --points 50000 -o teapot.json
  {PROGRAM} text "Hello" --color gold -o hello.json

`{PROGRAM} KIND --help` lists the options of a kind."""


def _within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"expected {noun} from {low} to {high}, not {text!r}")

    return parse


def _color(text: str) -> Color:
    if (color := parse_color(text)) is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a colour; try orange or '#ff8800'")
    return color


def _background(text: str) -> Color | str:
    return text if text == "auto" else _color(text)


def _columns(text: str) -> Choice:
    try:
        return parse_choice(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            "expected the header's names for x, y, z and any colour, as in px,py,pz,ledr,ledg,ledb or "
            "x=east,y=up,color=led; or what each column holds, with _ for one to skip, as in _,x,y,z,r,g,b"
        ) from None


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="Make a formation file for droneshow: centred, of unit size, facing +Z.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    kinds = parser.add_subparsers(dest="kind", metavar="KIND", required=True, title="kinds")

    def kind(name: str, summary: str, points: object) -> Callable[..., object]:
        sub = kinds.add_parser(name, help=summary, description=f"Make {summary}.")
        sub.set_defaults(file=None, surface=False, lighten=False, up="y")
        add = sub.add_argument_group("options of every kind").add_argument
        add("-o", "--output", type=Path, required=True, metavar="FILE", help="- for standard output")
        add("--points", type=_within(int, 2, MOST_POINTS), metavar="N", help=f"how many [{points}]")
        add("--preview", type=Path, metavar="FILE.png", help="also draw the formation")
        add("--color", "--colour", type=_color, metavar="COLOUR", help="paint every point")
        add("--name", help="the name inside the file [the input's, or the kind]")
        add("--decimals", type=_within(int, 1, 6), default=4, metavar="N", help="places kept [4]")
        return sub.add_argument

    surface = {"action": "store_true", "help": f"an even cloud on the surface [{CLOUD_POINTS} points]"}
    up = {"choices": ("y", "z"), "type": str.lower, "help": "the file's upward axis [y]"}
    lighten = {"action": "store_true", "help": "lift dark colours, keeping their hues; black becomes white or grey"}
    whole = _within(int, 1, 200)

    add = kind("cube", "a stroke along the edges of a cube", 16)
    add("--surface", **surface)

    add = kind("sphere", "a spiral round a sphere", CURVE_POINTS)
    add("--turns", type=whole, default=24, metavar="N", help="from pole to pole [24]")
    add("--surface", **surface)

    add = kind("lorenz", "a path through the Lorenz attractor", CURVE_POINTS)
    add("--duration", type=_within(float, 1, 1000), default=40, metavar="T", help="time to run [40]")

    add = kind("torus-knot", "a knot on a torus", CURVE_POINTS)
    add("-p", type=whole, default=2, help="turns round the axis [2]")
    add("-q", type=whole, default=3, help="turns through the hole [3]")

    add = kind("superformula", "a spiral round a supershape", CURVE_POINTS)
    add("--turns", type=whole, default=40, metavar="N", help="from pole to pole [40]")
    add("-m", type=_within(float, 0, 100), default=6, help="lobes [6]")
    for name, default in (("n1", 1), ("n2", 1), ("n3", 1)):
        add(f"--{name}", type=_within(float, 0.01, 1000), default=default, help=f"exponent [{default}]")

    add = kind("model", "a stroke along the edges of a model", f"up to {MOST_DEFAULT_PATH_POINTS}")
    add("file", type=Path, metavar="FILE", help="glTF, GLB, OBJ, STL or PLY")
    add("--surface", **surface)
    add("--up", **up)
    crease = "follow only edges where faces meet at this angle or more"
    add("--crease", type=_within(float, 0, 180), default=0, metavar="DEGREES", help=crease)
    add("--lighten", **lighten)

    add = kind("image", "coloured points from a picture", CLOUD_POINTS)
    add("file", type=Path, metavar="FILE", help="SVG, PNG, JPEG, GIF, BMP, TIFF or WebP")
    background = "leave this colour out; `auto` takes it from the border"
    add("--background", type=_background, metavar="COLOUR", help=background)
    add("--lighten", **lighten)

    add = kind("text", "points that spell a text", CLOUD_POINTS)
    add("string", metavar="STRING", help="\\n starts a new line")
    add("--font", metavar="FONT", help="a family, with or without a style, or a font's file [DejaVu Sans Bold]")
    height = "make capitals and digits H times `scale` tall, whatever the text, on one baseline [fit the text]"
    add("--letter-height", type=_within(float, 0.01, 10), metavar="H", help=height)

    add = kind("csv", "points from a table of x, y, z and an optional colour", "one for each row")
    add("file", type=Path, metavar="FILE", help="with a header, or in that order")
    columns = "the header's names, as in px,py,pz,ledr,ledg,ledb or x=east,y=up; or each column's role, as in _,x,y,z"
    add("--columns", type=_columns, metavar="NAMES", help=columns)
    add("--cloud", action="store_true", help="order the rows for a point cloud, not as a path")
    add("--lighten", **lighten)
    add("--up", **up | {"default": None})
    return parser
