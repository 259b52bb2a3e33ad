#!/bin/sh
# Builds and tests core-native with every back end, on this machine and, under QEMU, on every other
# architecture that has a port. Prints a log only for what fails.
set -eu
core=$(cd "$(dirname "$0")/.." && pwd)
builds=$core/../build/swco
jobs=$(nproc)
mkdir -p "$builds"

# usage: run NAME CMAKE_OPTION...
run() {
  name=$1
  shift
  build=$builds/$name
  if {
    cmake -S "$core" -B "$build" -DSWCO_WERROR=ON "$@" &&
      cmake --build "$build" --parallel "$jobs" &&
      ctest --test-dir "$build" --parallel "$jobs" --timeout 120 --no-tests=error --output-on-failure
  } >"$build.log" 2>&1; then
    echo "pass $name"
    grep -h '^SKIPPED' "$build/Testing/Temporary/LastTest.log" | sort -u
  else
    cat "$build.log"
    echo "FAIL $name"
    exit 1
  fi
}

host=$(uname -m)

run_native() {
  run "$host" -DSWCO_TOOL_TESTS=ON
  run "$host-ucontext" -DSWCO_BACKEND=ucontext
  run "$host-setjmp" -DSWCO_BACKEND=setjmp -DCMAKE_C_FLAGS="-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2"
  run "$host-clang-shared-no-fp" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DBUILD_SHARED_LIBS=ON -DSWCO_FP_CONTROL=OFF
}

run_emulated() {
  for port in "$core"/src/arch/*/; do
    arch=$(basename "$port")
    [ "$arch" != "$host" ] || continue
    for backend in asm ucontext setjmp; do
      run "$arch-$backend" --toolchain "$core/cmake/cross.cmake" -DSWCO_ARCH="$arch" \
        -DSWCO_BACKEND=$backend -DSWCO_TOOL_TESTS=ON
    done
  done
}

# Side by side, because configuring uses one core and many tests only wait.
run_native &
native=$!
run_emulated &
emulated=$!
status=0
wait "$native" || status=1
wait "$emulated" || status=1
exit "$status"
