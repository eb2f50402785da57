#!/usr/bin/env bash
# usage: tools/bench.sh [--json] [--runs N] [--reference-show DIR] [NAME...]
#
# Runs Volery and a peer in turn on the same work, checks that they agree, and prints medians, spread and ratios.
# With no NAME it runs every comparison; `--list` names them. docs/performance.md describes each.
# The show comparisons play bench/yardstick/timeline.json, or with --reference-show the one in DIR/data.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"

if [[ $* != --list ]]; then
    "$root/tools/install-packages.sh" build bench
    { configure && ninja -C "$build"; } >&2
fi
exec "$(python_with jinja2)" "$root/bench/run.py" --build "$build" "$@"
