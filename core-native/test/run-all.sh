#!/bin/sh
# Builds and tests core-native on this machine and, under QEMU, on every other CPU that has a folder
# in src/arch. Prints a log only for what fails.
#
#   run-all.sh          every back end here, and each port's own; the runtime, which is portable C,
#                       once for each pointer size and byte order
#   run-all.sh --full   every back end and the runtime everywhere, and 32-bit CPUs with 64-bit time_t
set -eu
case $* in
'') full=OFF ;;
--full) full=ON ;;
*) echo "usage: run-all.sh [--full]" >&2 && exit 2 ;;
esac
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

# usage: data_model COMPILER; prints the likes of 8:1234
data_model() {
  echo __SIZEOF_POINTER__:__BYTE_ORDER__ | "$1" -E -P - | tr -d ' '
}

run_native() {
  run "$host" -DSWCO_TOOL_TESTS=ON
  run "$host-asan-ubsan" -DSWCO_SANITIZE=address,undefined
  run "$host-tsan" -DSWCO_SANITIZE=thread
  run "$host-ucontext" -DSWCO_BACKEND=ucontext -DSWCO_RUNTIME="$full"
  run "$host-setjmp" -DSWCO_BACKEND=setjmp -DSWCO_RUNTIME="$full" \
    -DCMAKE_C_FLAGS="-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2"
  run "$host-clang-shared-no-fp" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DBUILD_SHARED_LIBS=ON -DSWCO_FP_CONTROL=OFF
}

# usage: run_cross ARCH VARIANT CMAKE_OPTION...
run_cross() {
  arch=$1 variant=$2
  shift 2
  run "$arch-$variant" --toolchain "$core/cmake/cross.cmake" -DSWCO_ARCH="$arch" \
    -DSWCO_TOOL_TESTS=ON "$@"
}

run_emulated() {
  models=$(data_model cc)
  for port in "$core"/src/arch/*/; do
    arch=$(basename "$port")
    triple=$(sed -n 's/^set(SWCO_PORT_TRIPLE \(.*\))$/\1/p' "$port/port.cmake")
    if [ "$arch" = "$host" ] || [ "$triple" = "$(cc -dumpmachine)" ]; then
      continue
    fi
    model=$(data_model "$triple-gcc")
    case $models in
    *"$model"*) runtime="$full" ;;
    *) runtime=ON models="$models $model" ;;
    esac
    run_cross "$arch" asm -DSWCO_BACKEND=asm -DSWCO_RUNTIME="$runtime"
    [ "$full" = ON ] || continue
    run_cross "$arch" ucontext -DSWCO_BACKEND=ucontext -DSWCO_RUNTIME=OFF
    run_cross "$arch" setjmp -DSWCO_BACKEND=setjmp -DSWCO_RUNTIME=OFF
    run_cross "$arch" no-fp -DSWCO_BACKEND=asm -DSWCO_FP_CONTROL=OFF -DSWCO_RUNTIME=OFF
    if [ "${model%:*}" = 4 ]; then
      wide="-D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64" # the default on Debian 13's armhf
      run_cross "$arch" time64 -DSWCO_BACKEND=asm -DCMAKE_C_FLAGS="$wide" -DCMAKE_CXX_FLAGS="$wide"
    fi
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
