#!/usr/bin/env bash
# usage: tools/run.sh [droneshow arguments]
#
# Installs what is missing, builds droneshow and runs it in the caller's folder. Only droneshow writes to stdout.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"

{
    "$root/tools/install-packages.sh" build
    configure
    ninja -C "$build" app/droneshow
} </dev/null >&2
exec "$build/app/droneshow" "$@"
