"""Turn files into C arrays: embed.py OUTPUT.c FILE...

`scene.glsl` becomes `rd_embedded_scene_glsl`, and any font `rd_embedded_font`. A zero byte follows each.
"""

import sys
from pathlib import Path

BYTES_PER_LINE = 32


def array(path: Path) -> str:
    name = "font" if path.suffix == ".ttf" else path.name.replace(".", "_")
    data = path.read_bytes() + b"\0"
    lines = (",".join(map(str, data[i : i + BYTES_PER_LINE])) for i in range(0, len(data), BYTES_PER_LINE))
    return f"const unsigned char rd_embedded_{name}[] = {{\n" + ",\n".join(lines) + "\n};\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(array(Path(name)) for name in sys.argv[2:]), encoding="ascii")
