#!/usr/bin/env bash
# usage: tools/fuzz.sh [SECONDS] [TARGET...]
#
# Runs libFuzzer targets under ASan and UBSan: by default all of tests/fuzz/*.c, for 600 seconds each. Needs clang.
# What they learn is kept in build-fuzz/corpus, and an input that fails in build-fuzz/failures.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"
cd "$root"

seconds=600
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    seconds=$1
    shift
fi
mapfile -t known < <(basename -s .c tests/fuzz/*.c)
(($#)) || set -- "${known[@]}"
for target; do
    if [[ $target == */* || ! -f tests/fuzz/$target.c ]]; then
        say "error: no target named $target; there are: ${known[*]}"
        exit 2
    fi
done

folder='build-fuzz'
if [[ ! -f $folder/build.ninja ]]; then
    CC=clang meson setup "$folder" -Doptimization=1 -Ddebug=false -Db_lundef=false -Db_sanitize=address,undefined \
        -Ddispatch=false -Dexamples=false -Dc_args='-g1 -fno-sanitize-recover=all -fsanitize=fuzzer-no-link'
fi

# ASan cannot start where the kernel randomises many address bits.
wrapper=()
if setarch -R true 2>/dev/null; then wrapper=(setarch -R); fi

fuzz() {
    local seeds=()
    if [[ -d tests/fuzz/seeds/$1 ]]; then seeds=("tests/fuzz/seeds/$1/"); fi
    mkdir -p "$folder/corpus/$1" "$folder/failures" &&
        ninja -C "$folder" --quiet "tests/fuzz/$1" &&
        "${wrapper[@]}" "$folder/tests/fuzz/$1" -max_total_time="$seconds" -timeout=10 -verbosity=0 \
            -print_funcs=0 -print_final_stats=1 -artifact_prefix="$folder/failures/$1-" "$folder/corpus/$1" "${seeds[@]}"
}

for target; do
    part "$target" fuzz "$target"
done
finish
