#!/bin/sh
# Installs a build, and builds a program on each library with only what pkg-config or the
# CMake package says. However the program is linked, the hooks work or say that they cannot.
# usage: install.sh BUILD_DIR C_COMPILER CXX_COMPILER [EMULATOR...]
set -eu
# shellcheck disable=SC3045 # every shell of Linux has it
ulimit -c 0
build=$1 c_compiler=$2 cxx_compiler=$3
shift 3
here=$(dirname "$0")
prefix=$build/runtime/test/prefix
rm -rf "$prefix"
cmake --install "$build" --prefix "$prefix" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name swco-runtime.pc)")
export PKG_CONFIG_PATH

# usage: compile PACKAGE COMPILER SOURCE
compile() {
  # xargs undoes the escapes that pkg-config puts in a path with spaces.
  pkg-config --cflags --libs "$1" |
    xargs "$2" "$3" -o "$prefix/$1" -Wl,-rpath,"$PKG_CONFIG_PATH/.."
}

compile swco-runtime "$c_compiler" "$here/../examples/producer_consumer.c"
compile swco-hooks "$c_compiler" "$here/../examples/echo.c"
compile swco-libco "$cxx_compiler" "$here/installed.cpp"
test "$("$@" "$prefix/swco-runtime")" = "10 items, sum 55"
test "$("$@" "$prefix/swco-hooks")" = "the server said hello"
test "$("$@" "$prefix/swco-libco")" = "libco 131072"

linked=$prefix/linked
CC=$c_compiler cmake -S "$here/linked" -B "$linked" -Dswco_DIR="$PKG_CONFIG_PATH/../cmake/swco" >/dev/null
cmake --build "$linked" >/dev/null
test "$("$@" "$linked/usual")" = hooked
"$@" "$linked/hidden" 2>&1 | grep -q '^hooked$\|the hooks cannot work'
"$@" "$linked/host" "$linked/libplugin.so" 2>&1 | grep -q 'the hooks cannot work'
