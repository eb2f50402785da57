#!/usr/bin/env bash
# usage: tools/test.sh [--all]
#
# Installs what is missing, builds, lints and runs the tests. $VOLERY_BUILD names the build folder (default: build).
# --all adds the slow variants, as .ci/run does: other compilers' golden hashes, more random schemas, and the static
# analyser on tests and benchmarks.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
lint_options=(--quick) markers='not exhaustive'
if [[ $* == --all ]]; then
    lint_options=() markers=''
elif (($#)); then
    say "error: tools/test.sh takes only --all; to run some tests only, use \`meson test\` or \`pytest\`"
    exit 2
fi
cd "$root"

python_tests() {
    local python options=(-q --durations=10 -m "$markers")
    python=$(python_with pytest) || return
    if "$python" -c 'import xdist' 2>/dev/null; then
        # The tests of one file share what their fixtures build.
        options+=(--numprocesses=auto --maxprocesses=8 --dist=loadfile)
    fi
    VOLERY_BUILD=$build "$python" -m pytest "${options[@]}"
}

await_lint() {
    local status=1
    read -r -u 3 status
    cat "$build/lint.log"
    return "$status"
}

tools/install-packages.sh build test extra lint
configure
precompile
part build ninja -C "$build"
finish
# The linters take what processor time the tests leave.
exec 3< <(if nice tools/lint.sh "${lint_options[@]}" >"$build/lint.log" 2>&1; then echo 0; else echo 1; fi)
part "C tests" meson test -C "$build" --no-rebuild --print-errorlogs
part "Python tests" python_tests
part lint await_lint
finish
