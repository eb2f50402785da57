"""Run by `meson install`: compiles the installed package, whose users may not be allowed to write a cache beside it."""

import compileall
import os
import sys

folder = sys.argv[1]
staged = os.environ["DESTDIR"] + os.path.splitdrive(folder)[1] if os.environ.get("DESTDIR") else folder
sys.exit(not compileall.compile_dir(staged, ddir=folder, force=True, quiet=1))
