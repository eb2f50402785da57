"""Wine, and an installation of the build that $VOLERY_WINDOWS_BUILD names. Without it, no test here is run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from windows_support import GCC, MINGW, PYTHON, ROOT, run, windows_path

collect_ignore_glob = [] if os.environ.get("VOLERY_WINDOWS_BUILD") else ["test_*"]


@pytest.fixture(scope="package")
def windows_build():
    return ROOT / os.environ["VOLERY_WINDOWS_BUILD"]


@pytest.fixture(scope="package", autouse=True)
def wine(windows_build):
    """The folder of wine's drives. One idle program keeps wine's services from starting again for each test."""
    folder = Path(os.environ.get("WINEPREFIX", ROOT / ".tools/wine"))
    variables = {"WINEPREFIX": str(folder), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    variables |= {"WINEPATH": windows_path(PYTHON), "LC_ALL": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": ""}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in variables.items():
            patch.setenv(name, value)
        with subprocess.Popen(
            ["wine", "cmd"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as idle:
            assert idle.stdout.read(1)
            yield folder
            idle.stdin.write(b"exit\n")


@pytest.fixture(scope="package")
def prefix(windows_build, tmp_path_factory):
    """Moved after it was installed, to a name with a space."""
    folder = tmp_path_factory.mktemp("installed")
    run("meson", "install", "-C", windows_build, "--no-rebuild", "--destdir", folder / "staged")
    (launcher,) = folder.rglob("volery.exe")
    return launcher.parent.parent.rename(folder / "Program Files")


@pytest.fixture
def starter(prefix, tmp_path):
    run(prefix / "bin/volery", "new", tmp_path / "game")
    return tmp_path / "game"


@pytest.fixture(scope="package")
def sdk(tmp_path_factory):
    """The variables of a Visual Studio prompt, for clang-cl and lld-link. MinGW's files stand in for the SDK's."""
    folder, ours = tmp_path_factory.mktemp("sdk"), Path(__file__).with_name("sdk")

    def library(name):
        return Path(run(GCC, f"-print-file-name=lib{name}.a").decode().strip()).resolve()

    for name in "advapi32 comdlg32 gdi32 kernel32 ole32 oleaut32 shell32 user32 uuid winspool".split():  # noqa: SIM905
        (folder / f"{name}.lib").symlink_to(library(name))
    (folder / "oldnames.lib").symlink_to(library("moldname"))
    # Of libgcc only the stack probe, so that nothing can lean on a compiler's library unnoticed.
    run(f"{MINGW}ar", "x", library("gcc"), "_chkstk_ms.o", cwd=folder)
    run(GCC, "-O2", "-c", ours / "start.c", cwd=folder)
    parts = "".join(f"addlib {library(name)}\n" for name in ("msvcrt", "mingwex", "kernel32"))
    run(f"{MINGW}ar", "-M", input=f"create msvcrt.lib\naddmod start.o _chkstk_ms.o\n{parts}save\n".encode(), cwd=folder)
    (folder / "libcmt.lib").symlink_to("msvcrt.lib")
    for name in ("clang-cl", "lld-link", "llvm-lib"):
        (folder / name).symlink_to(shutil.which(f"{name}-14") or shutil.which(name))
    headers = library("kernel32").parent.parent / "include"
    return {"INCLUDE": f"{ours};{headers}", "LIB": folder, "PATH": f"{folder}:{os.environ['PATH']}"}
