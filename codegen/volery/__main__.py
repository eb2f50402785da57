"""Runs the `volery` command, for `python3 -m volery`."""

import sys

from .cli import main

sys.exit(main())
