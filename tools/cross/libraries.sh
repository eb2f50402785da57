#!/usr/bin/env bash
# usage: tools/cross/libraries.sh windows|web|web-threads
#
# Puts the libraries that a cross build needs, and that are not there yet, into .tools/TARGET. Debian has no builds of
# them for these targets, so they come from its source packages, or are headers alone.
set -euo pipefail
# shellcheck source=tools/common.sh
source "$(dirname -- "$(readlink -f -- "$0")")/../common.sh"
answer_help "$@"
target=${1:-}
case $target in
windows) compiler=(x86_64-w64-mingw32-gcc-win32) archiver=x86_64-w64-mingw32-ar ;;
web) compiler=(emcc) archiver=emar ;;
web-threads) compiler=(emcc -pthread) archiver=emar ;;
*)
    say "error: expected windows, web or web-threads; try --help"
    exit 2
    ;;
esac
prefix=$root/.tools/$target
sources=$root/.tools/sources
mkdir -p "$prefix/include" "$prefix/lib/pkgconfig" "$sources"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# apt, on private lists of the source packages, so that the system's settings stay as they are.
apt_source() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$scratch/apt/parts" \
        -o Dir::State::Lists="$scratch/apt/lists" -o Dir::Cache="$scratch/apt" -o APT::Sandbox::User="$(id -un)" "$@" >&2
}

# Unpacks the upstream source of a package into $scratch/NAME.
unpack() {
    local name=$1
    if ! compgen -G "$sources/${name}_*.orig.tar.*" >/dev/null; then
        if [[ ! -d $scratch/apt ]]; then
            mkdir -p "$scratch/apt/lists/partial" "$scratch/apt/parts"
            # shellcheck disable=SC2016,SC1091
            apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' \
                "Release: $(source /etc/os-release && echo "$VERSION_CODENAME")" | sort -u >"$scratch/apt/parts/a.list"
            apt_source update
        fi
        (cd "$scratch" && apt_source source --download-only --tar-only "$name")
        mv "$scratch/${name}"_*.orig.tar.{gz,xz,bz2} "$sources" 2>/dev/null || true
    fi
    mkdir "$scratch/$name"
    tar -xf "$sources/${name}"_*.orig.tar.* -C "$scratch/$name" --strip-components=1
}

# describe NAME CFLAGS [LIBS] writes the pkg-config file, which also marks the library as done.
describe() {
    # shellcheck disable=SC2016
    printf 'prefix=${pcfiledir}/../..\nName: %s\nDescription: %s\nVersion: 0\nCflags: %s\nLibs: %s\n' \
        "$1" "$1" "-I\${prefix}/include $2" "${3:+-L\${prefix\}/lib $3}" >"$prefix/lib/pkgconfig/$1.pc"
}

# Only these are shown to the cross compiler, since /usr/include has the C library of this machine too.
headers() {
    local name
    for name in jsmn.h cglm stb; do ln -sfn "/usr/include/$name" "$prefix/include/$name"; done
    describe jsmn ''
    describe cglm ''
    describe stb "-I\${prefix}/include/stb"
}

build_cunit() {
    unpack cunit
    cd "$scratch/cunit/CUnit"
    mkdir -p "$prefix/include/CUnit"
    sed 's/@VERSION@-@RELEASE@/2.1-3/' Headers/CUnit.h.in >Headers/CUnit.h
    "${compiler[@]}" -O1 -w -DCU_BUILD_STATIC -IHeaders -c Sources/Framework/*.c Sources/Basic/Basic.c
    "$archiver" rcs "$prefix/lib/libcunit.a" ./*.o
    cp Headers/*.h "$prefix/include/CUnit"
    describe cunit '' -lcunit
}

# The sources that GLFW's own build takes for Windows. Its build needs CMake, which takes longer than the compiler.
build_glfw3() {
    unpack glfw3
    cd "$scratch/glfw3/src"
    local files=(context.c init.c input.c monitor.c vulkan.c window.c win32_*.c {wgl,egl,osmesa}_context.c)
    [[ ! -f platform.c ]] || files+=(platform.c null_*.c) # from GLFW 3.4 on
    "${compiler[@]}" -O1 -w -D_GLFW_WIN32 -DUNICODE -c "${files[@]}"
    "$archiver" rcs "$prefix/lib/libglfw3.a" ./*.o
    cp -r ../include/GLFW "$prefix/include"
    describe glfw3 '' '-lglfw3 -lgdi32'
}

build_epoxy() {
    unpack libepoxy
    cd "$scratch/libepoxy"
    local api
    for api in gl wgl; do
        "$(python_with json)" src/gen_dispatch.py --header --no-source --outputdir=include/epoxy "registry/$api.xml"
        "$(python_with json)" src/gen_dispatch.py --source --no-header --outputdir=src "registry/$api.xml"
    done
    printf '#define ENABLE_%s 0\n' GLX EGL X11 >src/config.h
    "${compiler[@]}" -O0 -w -DEPOXY_PUBLIC=extern -Iinclude -Isrc -c src/dispatch_{common,wgl}.c src/*_generated_dispatch.c
    "$archiver" rcs "$prefix/lib/libepoxy.a" ./*.o
    mkdir -p "$prefix/include/epoxy"
    cp include/epoxy/{common,gl,gl_generated,wgl,wgl_generated}.h "$prefix/include/epoxy"
    describe epoxy -DEPOXY_PUBLIC=extern '-lepoxy -lopengl32'
}

headers
libraries=(cunit)
[[ $target != windows ]] || libraries+=(glfw3 epoxy)
for name in "${libraries[@]}"; do
    [[ -f $prefix/lib/pkgconfig/$name.pc ]] && continue
    say "Building $name for $target into $prefix"
    "build_$name"
done
