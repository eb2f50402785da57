"""usage: expect.py PROGRAM FILE

Fails unless the program prints what the file holds."""

import difflib
import os
import shlex
import subprocess
import sys
from pathlib import Path

program, path = sys.argv[1:]
command = [*shlex.split(os.environ.get("MESON_EXE_WRAPPER", "")), program]
printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
if difference := list(difflib.unified_diff(Path(path).read_text().splitlines(), printed, path, program, lineterm="")):
    sys.exit("\n".join(difference))
