#!/usr/bin/env bash
# usage: tools/make-readme-picture.sh
#
# Makes docs/images/show.png, three moments of the show side by side, and docs/images/transitions.png, three strips of
# its transitions. It needs ffmpeg.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
frames=$(mktemp -d)
trap 'rm -r -- "$frames"' EXIT

inputs=()
for seconds in 6.5 11.2 96.6; do
    "$root/tools/run.sh" render --root "$root" --at "$seconds" --size 1500x500 -o "$frames/$seconds.png"
    inputs+=(-i "$frames/$seconds.png")
done

# The outer two move aside. The lightest pixel wins, so that no halo is cut off, and a palette keeps the file small.
ffmpeg -v error -y "${inputs[@]}" -filter_complex "
    [0] format=gbrp, crop=1000:500:500:0, pad=1500:500:0:0 [left];
    [1] format=gbrp [middle];
    [2] format=gbrp, crop=1020:500:0:0, pad=1500:500:480:0 [right];
    [left][middle] blend=all_mode=lighten [two];
    [two][right] blend=all_mode=lighten, split [picture][copy];
    [copy] palettegen=reserve_transparent=0 [palette];
    [picture][palette] paletteuse" "$root/docs/images/show.png"

# row TIMELINE SECONDS...
count=0
row() {
    for seconds in "${@:2}"; do
        "$root/tools/run.sh" render --root "$root" --timeline "$1" --at "$seconds" --size 1200x1000 \
            -o "$frames/strip-$((count++)).png"
    done
}
row Pictures 14 15.4 16.1 16.7 18
row Pictures 28 29.3 29.9 30.5 32
row Volery 77.8 79.3 80.8 82.05 84

# Each is drawn large and shrunk, since drones under a pixel wide come out dim.
ffmpeg -v error -y -i "$frames/strip-%d.png" -filter_complex "
    format=gbrp, scale=324:270:flags=area, tile=5x3, split [picture][copy];
    [copy] palettegen=reserve_transparent=0 [palette];
    [picture][palette] paletteuse" "$root/docs/images/transitions.png"
