"""One module for each subcommand, and what those that read a schema share."""

from __future__ import annotations

import gc
import sys

from ..check.frontend import analyze
from ..lang.diagnostics import Diagnostics
from ..lang.suggest import choose
from ..model import Schema


def checked_schema(path: str, diagnostics: Diagnostics) -> Schema | None:
    # The model lives until the process ends, so collecting would only walk it again and again.
    gc.disable()
    schema = analyze(path, diagnostics)
    return None if diagnostics.has_errors else schema


def load_schema(path: str) -> Schema | None:
    """Prints the errors and warnings. None after an error."""
    diagnostics = Diagnostics()
    schema = checked_schema(path, diagnostics)
    sys.stderr.write(diagnostics.render())
    return schema


def all_known(given: list[str], known: list[str], kind: str) -> bool:
    """Prints an error for each name from the command line that is not."""
    unknown = [name for name in given if name not in known]
    sys.stderr.writelines(f"volery: error: no {kind} named `{name}`; {choose(name, known)}\n" for name in unknown)
    return not unknown
