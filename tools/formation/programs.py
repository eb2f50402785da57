"""Running the commands of other libraries. A library that crashes on a damaged file then takes only itself down."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError


def run_program(
    command: Sequence[str | Path],
    package: str,
    purpose: str,
    given: bytes = b"",
    folder: Path | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """`purpose` completes "... needs the command", for the user who lacks `package`."""
    try:
        return subprocess.run(command, input=given, capture_output=True, cwd=folder, check=False)
    except FileNotFoundError as error:
        raise InputError(f"{purpose} needs the command {command[0]}; run `apt install {package}`") from error
    except OSError as error:
        raise InputError(f"cannot start {command[0]}: {error.strerror}") from error
