"""Run by `meson install`: compiles the installed package, whose users may not be allowed to write a cache beside it."""

import compileall
import os
import sys

folder = sys.argv[1]
sys.exit(not compileall.compile_dir(os.environ.get("DESTDIR", "") + folder, ddir=folder, force=True, quiet=1))
