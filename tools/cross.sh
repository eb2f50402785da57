#!/usr/bin/env bash
# usage: tools/cross.sh windows|web|web-threads [MESON OPTION...]
#
# Installs the toolchain and the libraries for another system, and sets up a build for it in build-TARGET, or in
# $VOLERY_BUILD. Then `meson compile -C FOLDER` builds, and `meson test -C FOLDER` tests under wine or node.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
target=${1:-}
case $target in
windows) system=windows options=() ;;
web) system=web options=(-Dthreads=false) ;;
web-threads) system=web options=() ;;
*)
    say "error: expected windows, web or web-threads; try --help"
    exit 2
    ;;
esac
shift
[[ -n ${VOLERY_BUILD:-} ]] || build=$root/build-$target

"$root/tools/install-packages.sh" build "$system"
"$root/tools/cross/libraries.sh" "$target"
prefix=$root/.tools/$target
printf "[properties]\npkg_config_libdir = '%s'\n" "$prefix/lib/pkgconfig" >"$prefix/libraries.ini"
if [[ -f $build/build.ninja ]]; then
    meson setup --reconfigure "$build" "$root" "$@"
else
    meson setup "$build" "$root" --cross-file "$root/tools/cross/$system.ini" --cross-file "$prefix/libraries.ini" \
        "${options[@]}" "$@"
fi
