#!/usr/bin/env bash
# usage: tools/test.sh
#
# Installs what is missing, builds, lints and runs every test. $VOLERY_BUILD names the build folder (default: build).
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
if (($#)); then
    say "error: tools/test.sh takes no arguments; to run some tests only, use \`meson test\` or \`pytest\`"
    exit 2
fi
cd "$root"

python_tests() {
    local python options=(-q --durations=10)
    python=$(python_with pytest) || return
    if "$python" -c 'import xdist' 2>/dev/null; then
        # The tests of one file share what their fixtures build.
        options+=(--numprocesses=auto --maxprocesses=8 --dist=loadfile)
    fi
    VOLERY_BUILD=$build "$python" -m pytest "${options[@]}"
}

tools/install-packages.sh build test extra lint
configure
part build ninja -C "$build"
finish
part lint tools/lint.sh
part "C tests" meson test -C "$build" --no-rebuild --print-errorlogs
part "Python tests" python_tests
finish
