# shellcheck shell=bash
# What the scripts in this folder share. It is sourced, not run.

root=$(CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/.." && pwd)
build=${VOLERY_BUILD:-build}
[[ $build == /* ]] || build=$root/$build

say() {
    printf '%s\n' "$*" >&2
}

have() {
    command -v "$1" >/dev/null
}

in_ci() {
    [[ ${CI:-} == true ]]
}

# Prints the first Python that has the module $1.
python_with() {
    local python
    for python in /usr/bin/python3 python3; do
        if "$python" -c 'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))' "$1" 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    return 1
}

# Answers --help with the comment at the top of the calling script, and --version.
answer_help() {
    case ${1:-} in
    -h | --help) sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" ;;
    --version) sed -n "s/^  version: '\(.*\)',/volery \1/p" "$root/meson.build" ;;
    *) return 0 ;;
    esac
    exit 0
}

# Sets up $build with the app in it, unless that has been done.
configure() {
    if [[ ! -f $build/build.ninja ]]; then
        meson setup "$build" "$root" -Dapp=enabled
    elif ! grep -q '^build app/droneshow:' "$build/build.ninja"; then
        meson setup --reconfigure "$build" "$root" -Dapp=enabled
    fi
}

# The compiler starts hundreds of times, and under PYTHONDONTWRITEBYTECODE would parse its own source each time.
precompile() {
    "$(python_with jinja2)" -m compileall -qq "$root/codegen/volery" || true
}

failed_parts=()

# part NAME COMMAND... runs and times a command. A failure is kept for `finish`, so that one run shows every fault.
part() {
    local name=$1 start=$SECONDS status=0 verdict=ok
    shift
    say "==> $name"
    "$@" || status=$?
    if ((status)); then
        verdict=FAILED
        failed_parts+=("$name")
    fi
    say "<== $name: $verdict, $((SECONDS - start)) s"
}

finish() {
    if ((${#failed_parts[@]})); then
        printf 'failed: %s\n' "${failed_parts[@]}" >&2
        exit 1
    fi
}
