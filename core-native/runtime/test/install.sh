#!/bin/sh
# Installs a build, and builds a program on each library with only what pkg-config says.
# usage: install.sh BUILD_DIR C_COMPILER CXX_COMPILER [EMULATOR...]
set -eu
build=$1 c_compiler=$2 cxx_compiler=$3
shift 3
here=$(dirname "$0")
prefix=$build/runtime/test/prefix
rm -rf "$prefix"
cmake --install "$build" --prefix "$prefix" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name swco-runtime.pc)")
LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..
export PKG_CONFIG_PATH LD_LIBRARY_PATH

# usage: compile PACKAGE COMPILER SOURCE
compile() {
  # xargs undoes the escapes that pkg-config puts in a path with spaces.
  pkg-config --cflags --libs "$1" | xargs "$2" "$3" -o "$prefix/$1"
}

compile swco-runtime "$c_compiler" "$here/../examples/producer_consumer.c"
compile swco-hooks "$c_compiler" "$here/../examples/echo.c"
compile swco-libco "$cxx_compiler" "$here/installed.cpp"
test "$("$@" "$prefix/swco-runtime")" = "10 items, sum 55"
test "$("$@" "$prefix/swco-hooks")" = "the server said hello"
test "$("$@" "$prefix/swco-libco")" = "libco 131072"
