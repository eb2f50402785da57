"""Write the table that starter.h declares: embed.py OUTPUT.c STARTER FILE...

A file under the folder STARTER keeps its place. Any other goes in `schemas`.
"""

import sys
from pathlib import Path

BYTES_PER_LINE = 32


def row(starter: Path, file: Path) -> str:
    place = file.relative_to(starter) if file.is_relative_to(starter) else Path("schemas", file.name)
    data = file.read_bytes()
    lines = (",".join(map(str, data[i : i + BYTES_PER_LINE])) for i in range(0, len(data), BYTES_PER_LINE))
    return f'{{"{place.as_posix()}", {len(data)}, (const unsigned char[]){{\n' + ",\n".join(lines) + "}},\n"


if __name__ == "__main__":
    output, starter, *files = (Path(name).resolve() for name in sys.argv[1:])
    rows = "".join(row(starter, file) for file in files)
    output.write_text(f'#include "starter/starter.h"\nconst ds_starter_file ds_starter_files[] = {{\n{rows}{{0}}}};\n')
