#!/usr/bin/env bash
# usage: tools/web.sh [--port N | --build]
#
# Installs what is missing, builds droneshow for the browser, and serves it to this machine alone until Ctrl+C.
# The port is 8000 unless you name one; 0 takes any that is free. With --build it only builds.
# $VOLERY_BUILD names the build folder (default: build-web).
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
port=8000
if [[ $* =~ ^--port[\ =]([0-9]{1,5})$ ]] && ((10#${BASH_REMATCH[1]} < 65536)); then
    port=${BASH_REMATCH[1]}
elif [[ $# -gt 0 && $* != --build ]]; then
    say "error: expected --port with a number up to 65535, or --build; try --help"
    exit 2
fi
[[ -n ${VOLERY_BUILD:-} ]] || build=$root/build-web
site=$build/app/web/site

{
    "$root/tools/cross.sh" web
    ninja -C "$build" app/web/site
} </dev/null >&2
say "To publish the show, upload the files in $site to any static host."
[[ $* != --build ]] || exit 0

exec "$(python_with http)" - "$site" "$port" <<'PYTHON'
import contextlib, functools, http.server, sys
site, port = sys.argv[1], int(sys.argv[2])
handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site)
try:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", port), handler)
except OSError as error:
    sys.exit(f"error: cannot serve on port {port}: {error.strerror}; choose another with --port")
print(f"Open http://127.0.0.1:{server.server_port}/ in a browser. Ctrl+C stops the server.", flush=True)
with contextlib.suppress(KeyboardInterrupt):
    server.serve_forever()
PYTHON
