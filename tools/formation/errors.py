"""Messages for the user."""

import sys
from pathlib import Path

from . import PROGRAM


class InputError(Exception):
    """A fault that the user can mend, printed as `file:line: error: cause`."""

    def __init__(self, cause: str, path: Path | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.path, self.line = path, line

    def naming(self, source: Path | None) -> str:
        """Give the message. A fault with no file of its own is laid on `source`."""
        line = f":{self.line}" if self.line else ""
        return f"{self.path or source or PROGRAM}{line}: error: {self}"


def warn(message: str) -> None:
    print(f"{PROGRAM}: warning: {message}", file=sys.stderr)


def note(message: str) -> None:
    print(f"{PROGRAM}: note: {message}", file=sys.stderr)


def quote(text: str) -> str:
    """Show a piece of the input, cut short and with control characters escaped."""
    return repr(text if len(text) <= 40 else text[:40] + "...")
