#!/bin/sh
# Builds and runs the direct benchmark. Pass --times-only to leave out the rows that need 5 GiB.
set -eu
core=$(cd "$(dirname "$0")/.." && pwd)
build=$core/../build/swco/bench
cmake -S "$core" -B "$build" -DCMAKE_BUILD_TYPE=Release -DSWCO_BENCH=ON -DSWCO_TESTS=OFF >/dev/null
cmake --build "$build" --parallel 2 --target swco_bench >/dev/null
exec "$build/bench/swco_bench" "$@"
