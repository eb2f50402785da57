#!/usr/bin/env bash
# usage: tools/install-packages.sh [--list] GROUP...
#
# Installs what is missing from those groups of tools/packages.txt. With --list it only prints their names.
# The group `new-gcc` is a current gcc from conda-forge, in .tools/gcc, and `windows-python` is Python for
# Windows, in .tools/windows-python.
# On a system without apt it says what to install. Only `build` and `test` are required, unless CI=true.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/common.sh"
answer_help "$@"

list_only=false
if [[ ${1:-} == --list ]]; then
    list_only=true
    shift
fi
for group in "${@:-}"; do
    if [[ ! $group =~ ^(build|test|extra|lint|ci|bench|windows|web|browser|new-gcc|windows-python)$ ]]; then
        say "error: expected groups from build, test, extra, lint, ci, bench, windows, web, browser, new-gcc and windows-python; try --help"
        exit 2
    fi
done

has_apt() {
    have apt-get && have dpkg-query
}

# What apt installs goes to /usr/bin/python3, whichever Python is first on PATH.
tests_python() {
    if has_apt; then echo /usr/bin/python3; else python_with pytest || echo python3; fi
}

found() {
    local name=${1#*:}
    case $1 in
    command:*) have "$name" ;;
    module:*) pkg-config --exists "$name" ;;
    header:*) echo "#include <$name>" | cc -E - ;;
    python:*) python_with "$name" ;;
    tests-python:*) "$(tests_python)" -c "import $name" ;;
    *) ! has_apt ;;
    esac >/dev/null 2>&1
}

# Prints the packages of the given groups that are missing, one a line.
missing() {
    local installed='' group package probe
    if has_apt; then
        # shellcheck disable=SC2016
        installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    fi
    while read -r group package probe; do
        [[ -n $package && " $* " == *" $group "* ]] || continue
        [[ $'\n'$installed$'\n' == *$'\n'$package$'\n'* ]] || found "$probe" || echo "$package"
    done <"$root/tools/packages.txt"
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120 "$@")
    ((EUID == 0)) || command=(sudo "${command[@]}")
    "${command[@]}" </dev/null >&2
}

lists_are_fresh=false

install_groups() {
    local packages
    mapfile -t packages < <(missing "$@")
    ((${#packages[@]})) || return 0
    if has_apt && { ((EUID == 0)) || have sudo; }; then
        say "Installing with apt-get: ${packages[*]}"
        # One unreachable source fails the update, though the others may have all that we need.
        $lists_are_fresh || apt_get update || true
        lists_are_fresh=true
        apt_get install -y --no-install-recommends "${packages[@]}" && return
    fi
    say "Please install these packages (named as on Debian): ${packages[*]}"
    return 1
}

# Debian 12 has no ruff.
install_ruff() {
    have ruff || [[ -x $root/.tools/bin/ruff ]] && return
    if have micromamba; then
        say "Installing ruff from conda-forge into $root/.tools"
        micromamba create -q -y -p "$root/.tools" -c conda-forge 'ruff=0.16' </dev/null >&2 && return
    fi
    say "Please install ruff."
    return 1
}

install_new_gcc() {
    compgen -G "$root/.tools/gcc/bin/*-gcc" >/dev/null && return
    if have micromamba; then
        say "Installing gcc from conda-forge into $root/.tools/gcc"
        micromamba create -q -y -p "$root/.tools/gcc" -c conda-forge 'gcc=16' </dev/null >&2 && return
    fi
    say "Please install micromamba, to get gcc from conda-forge."
    return 1
}

install_windows_python() {
    local folder=$root/.tools/windows-python
    install_groups windows-python
    [[ -d $folder/Lib/site-packages/jinja2 ]] && return
    if ! have micromamba; then
        say "Please install micromamba, to get Python for Windows from conda-forge."
        return 1
    fi
    say "Installing Python for Windows from conda-forge into $folder"
    rm -rf "$folder"
    micromamba create -q -y --platform win-64 -p "$folder" -c conda-forge 'python=3.11' jinja2 </dev/null >&2
    # micromamba puts pure Python packages where this system keeps them.
    if [[ -d $folder/lib ]]; then
        mv "$folder"/lib/python*/site-packages/* "$folder/Lib/site-packages"
        rm -r "${folder:?}/lib"
    fi
}

carry_on() {
    in_ci && exit 1
    say "Carrying on; the checks that need it will be skipped."
}

if $list_only; then
    missing "$@"
    exit
fi
for group; do
    case $group in
    build | test | bench | windows | web) install_groups "$group" ;;
    new-gcc) install_new_gcc ;;
    windows-python) install_windows_python ;;
    *) install_groups "$group" || carry_on ;;
    esac
    [[ $group != lint ]] || install_ruff || carry_on
done
