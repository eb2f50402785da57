"""Put together the folder to upload: assemble.py FOLDER DATA FILE...

The show in DATA becomes one file, show.json. index.html is told the size of each download, which a server that
compresses does not say, and a version, so that a browser never mixes the files of two builds.
"""

import hashlib
import json
import shutil
import sys
from pathlib import Path

SHOW_FOLDERS = ("config", "formation", "prefab", "timeline")
DOWNLOADS = ("droneshow.wasm", "show.json")


def show_files(data: Path) -> dict[str, str]:
    paths = sorted(path for folder in SHOW_FOLDERS for path in (data / folder).glob("*.json"))
    return {f"/data/{path.relative_to(data).as_posix()}": path.read_text(encoding="utf-8") for path in paths}


def main(folder: Path, data: Path, *sources: Path) -> None:
    files = {source.name: source.read_bytes() for source in sources}
    files["show.json"] = json.dumps(show_files(data)).encode()
    page = files["index.html"].decode()
    page = page.replace("@VERSION@", hashlib.sha256(b"".join(files.values())).hexdigest()[:12])
    page = page.replace("@BYTES@", str(sum(len(files[name]) for name in DOWNLOADS)))
    files["index.html"] = page.encode()

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, contents in files.items():
        (folder / name).write_bytes(contents)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
