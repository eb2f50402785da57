#!/usr/bin/env bash
# usage: tools/lint.sh [--fix | --quick | --windows FOLDER | --web FOLDER]
#
# Runs every linter; clang-tidy needs a finished build. With --fix it first formats the C and Python sources.
# With --quick, clang-tidy's static analyser leaves out tests/ and bench/; its other checks do not.
# With the FOLDER of a cross build, it runs only clang-tidy, on the files that the native build does not compile.
# Unless CI=true, a missing linter is skipped, and one of another version than the project uses only gives advice.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
if [[ $# -gt 0 && $* != --fix && $* != --quick && ! $* =~ ^--(windows|web)\ . ]]; then
    say "error: unknown argument; try --help"
    exit 2
fi
option=${1:-} cross_build=${2:-} target=()
cd "$root"
PATH=$PATH:$root/.tools/bin

mapfile -t c_files < <(
    find . \( -name '.?*' -o -path './build*' -o -name golden -o -path ./tests/compatibility \) -prune -o \
        -type f \( -name '*.[ch]' -o -name '*.cpp' \) -print | sort
)

# tidy_files CHECKS FILE... takes those that the build compiles, each with the first command that compiles it.
tidy_files() {
    local checks=$1
    shift
    mkdir -p "$build/tidy" || return
    "$(python_with json)" - "$build" "$cross_build" "$@" <<'PYTHON' |
import json, pathlib, re, sys
build, ours = pathlib.Path(sys.argv[1]), {pathlib.Path(name).resolve() for name in sys.argv[3:]}
def commands_of(folder):
    commands = json.loads(pathlib.Path(folder, "compile_commands.json").read_text())
    return {pathlib.Path(entry["directory"], entry["file"]).resolve(): entry for entry in reversed(commands)}
first = commands_of(build)
if sys.argv[2]:
    ours -= first.keys()
    first = commands_of(sys.argv[2])
    for entry in first.values():
        entry["command"] = re.sub(r"^env \S+ ", "", entry["command"])
(build / "tidy/compile_commands.json").write_text(json.dumps(list(first.values())))
print(*sorted(ours & first.keys()), sep="\0", end="")
PYTHON
        xargs -0 -n 4 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p "$build/tidy" --quiet --checks="$checks" \
            "${target[@]/#/--extra-arg=}" \
            --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-ignored-optimization-argument 2>&1 |
        sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
}

tidy() {
    local file analysed=() others=() status=0
    for file in "${c_files[@]}"; do
        if [[ $option == --quick && $file =~ ^\./(tests|bench)/ ]]; then others+=("$file"); else analysed+=("$file"); fi
    done
    tidy_files '' "${analysed[@]}" || status=1
    ((${#others[@]} == 0)) || tidy_files '-clang-analyzer-*' "${others[@]}" || status=1
    return $status
}

ruff_checks() {
    local status=0
    ruff check --quiet || status=1
    ruff format --quiet --diff || status=1
    return $status
}

# lint PROGRAM VERSION COMMAND...
lint() {
    local program=$1 version=$2
    shift 2
    if ! have "$program"; then
        say "$program is not installed"
        if in_ci; then return 1; fi
    elif in_ci || [[ $("$program" --version) == *" $version."* ]]; then
        "$@"
    else
        "$@" || say "The project uses $program $version, so take the above as advice."
    fi
}

if [[ $cross_build ]]; then
    target=(--target=x86_64-w64-mingw32 -Wno-unused-command-line-argument)
    if [[ $option == --web ]]; then
        target=(--target=wasm32-unknown-emscripten "--sysroot=$(em-config CACHE)/sysroot" -iwithsysroot/include/compat)
    fi
    lint clang-tidy 14 tidy
    exit
fi
if [[ $option == --fix ]]; then
    ! have clang-format || clang-format -i "${c_files[@]}"
    ! have ruff || ruff check --quiet --fix-only
    ! have ruff || ruff format --quiet
fi
part clang-format lint clang-format 14 clang-format --dry-run -Werror "${c_files[@]}"
part ruff lint ruff 0.16 ruff_checks
part shellcheck lint shellcheck 0.9 shellcheck -x tools/*.sh tools/cross/*.sh .ci/run
part mypy lint mypy 1.0 mypy
part clang-tidy lint clang-tidy 14 tidy
finish
