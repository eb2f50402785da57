#!/usr/bin/env bash
# usage: tools/make-formations.sh [FOLDER]
#
# Makes the show's formations in FOLDER, by default data/formation, from formulas, from text in DejaVu Sans Bold,
# and from data/pictures, which tools/draw-pictures.py draws.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
folder=${1:-$root/data/formation}
mkdir -p -- "$folder"

# formation NAME POINTS KIND [ARGUMENT...]
formation() {
    "$root/tools/droneshow-formation" "${@:3}" --name "$1" --points "$2" --decimals 3 -o "$folder/$1.json"
}

formation knot 600 torus-knot -p 3 -q 5
formation lorenz 3000 lorenz
formation star 9000 superformula -m 8 --n1 0.8 --n2 1.2 --n3 1.2 --turns 56
formation bird 7000 image "$root/data/pictures/bird.png"
formation butterfly 7000 image "$root/data/pictures/butterfly.png"
formation balloon 6000 image "$root/data/pictures/balloon.png"
formation planet 6000 image "$root/data/pictures/planet.png"
formation wordmark 5000 image "$root/data/pictures/wordmark.png"
formation count-3 1200 text 3 --letter-height 1 --color '#3df2b5'
formation count-2 1200 text 2 --letter-height 1 --color '#ffd23f'
formation count-1 1200 text 1 --letter-height 1 --color '#ff5a4f'
