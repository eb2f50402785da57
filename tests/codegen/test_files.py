"""How the compiler's commands replace files."""

import os
import signal
import subprocess
import sys

import pytest

from volery.files import replace_all

# Stops itself when its draft is written, and dies there if the test kills it.
WRITER = """
import os, pathlib, signal, sys
from volery.files import replace_all
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGSTOP)
replace_all({pathlib.Path(sys.argv[1]): b"theirs"}, is_source=True)
"""


def test_drafts_are_removed_only_once_their_writer_is_dead(tmp_path):
    path = tmp_path / "a.ecs"
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", WRITER, path], env=environment) as writer:
        try:
            assert os.WIFSTOPPED(os.waitpid(writer.pid, os.WUNTRACED)[1])
            replace_all({path: b"first"})
            assert sorted(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()) == [b"first", b"theirs"]
        finally:
            writer.send_signal(signal.SIGKILL)
    replace_all({path: b"second"})
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("is_source", [False, True])
def test_links_and_permissions_are_kept(tmp_path, monkeypatch, is_source):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o666)
    link.symlink_to(target)
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    replace_all({link: b"new"}, is_source=is_source)
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o666)
    assert synced == [target.stat().st_ino, tmp_path.stat().st_ino] * is_source
