#!/usr/bin/env bash
# Shows on many seeds that each planted fault is caught, or that clean subjects raise no alarm.
# It takes too long for CI; docs/faults.md has the figures.
#
#   scripts/fault-seeds.sh faults|clean [SEEDS [PATTERN]]
#
# PATTERN picks among names such as "swco on aarch64". For `clean`, BUSY loops keep the cores
# busy meanwhile: one for each core, unless BUSY says how many.
set -euo pipefail

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."
. scripts/common.sh

[[ ${1-} =~ ^(faults|clean)$ && ${2-20} =~ ^[1-9][0-9]*$ ]] ||
    refuse "usage: scripts/fault-seeds.sh faults|clean [SEEDS [PATTERN]]"
use_utf8
mvn -B -q package -DskipTests

loops=()
trap '((${#loops[@]} == 0)) || kill "${loops[@]}"' EXIT
if [[ $1 == clean ]]; then
    for _ in $(seq "${BUSY-$(nproc)}"); do
        yes >/dev/null &
        loops+=($!)
    done
fi
"${JAVA_HOME:+$JAVA_HOME/bin/}java" -Dcheckout="$PWD" \
    -cp cli/target/switchcheck.jar:cli/target/test-classes dev.switchcheck.cli.FaultSeeds \
    "$1" 1 "${2-20}" "${3-}"
