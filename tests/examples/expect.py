"""Runs an example for `meson test`.

expect.py output PROGRAM FILE        it prints what FILE holds
expect.py hash PROGRAM ARGUMENT...   it passes its check, with one hash on any threads and instruction set
"""

import difflib
import subprocess
import sys
from pathlib import Path


def run(*command):
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    print(result.stdout)
    if result.returncode:
        sys.exit(f"{command[0]} exited with {result.returncode}")
    return result.stdout.splitlines()


def check_output(program, path):
    expected = Path(path).read_text().splitlines()
    if difference := list(difflib.unified_diff(expected, run(program), path, program, lineterm="")):
        sys.exit("\n".join(difference))


def check_hash(*command):
    choices = (["--threads", "1", "--isa", "baseline"], ["--threads", "4"])
    first, second = (dict(line.split(": ") for line in run(*command, *choice)) for choice in choices)
    if first["hash"] != second["hash"]:
        sys.exit("the hashes differ")


if __name__ == "__main__":
    {"output": check_output, "hash": check_hash}[sys.argv[1]](*sys.argv[2:])
