#!/bin/sh
# Installs a build, and compiles and runs the example with only what pkg-config says.
# usage: install.sh BUILD_DIR COMPILER [EMULATOR...]
set -eu
build=$1 compiler=$2
shift 2
prefix=$build/test/prefix
rm -rf "$prefix"
cmake --install "$build" --prefix "$prefix" --component swco
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name swco.pc)")
export PKG_CONFIG_PATH
# xargs undoes the escapes that pkg-config puts in a path with spaces.
pkg-config --cflags --libs swco |
  xargs "$compiler" "$(dirname "$0")/example.c" -o "$prefix/example" -Wl,-rpath,"$PKG_CONFIG_PATH/.."
output=$("$@" "$prefix/example")
test "$output" = "$(seq 3)"
