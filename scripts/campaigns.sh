#!/usr/bin/env bash
# The full sweeps, and the campaigns on many seeds. They take hours, so CI runs them nightly.
#
#   scripts/campaigns.sh [SEEDS [PART...]]     the parts are: sweep swco faults runtime clean mutants third-party
set -euo pipefail

cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."
. scripts/common.sh

seeds=${1-20}
parts=("${@:2}")
((${#parts[@]})) || parts=(sweep swco faults runtime clean mutants third-party)
failed=()
for part in "${parts[@]}"; do
    echo "== $part"
    case $part in
    sweep)
        ./switchcheck check swco libco-api --strict --runner local --arch all \
            --compiler gcc,clang --opt O0,O2,O3-lto &&
            ./switchcheck check swco-inline --strict --runner local --compiler gcc,clang --opt O0,O2,O3-lto
        ;;
    swco) core-native/test/run-all.sh --full ;;
    faults | clean) scripts/fault-seeds.sh "$part" "$seeds" ;;
    runtime)
        mvn -B -q test -Dtest=RuntimeFaultsIT -Druntime.everywhere -Druntime.seeds="$seeds"
        ;;
    mutants)
        use_utf8
        command -v qemu-execve-aarch64 >/dev/null ||
            refuse "The mutants need conda-forge's qemu-execve-aarch64 10.2 on PATH, for GCS."
        mvn -B -q package -DskipTests &&
            "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Dcheckout="$PWD" \
                -cp cli/target/switchcheck.jar:cli/target/test-classes \
                dev.switchcheck.cli.MutationCampaign "${MUTANTS-}"
        ;;
    third-party)
        mvn -B -q test -Dtest=ThirdPartyIT -Drunner=container -Dthird-party.everywhere
        ;;
    *) refuse "usage: scripts/campaigns.sh [SEEDS [sweep|swco|faults|runtime|clean|mutants|third-party]...]" ;;
    esac || failed+=("$part")
done
((${#failed[@]} == 0)) || { echo "FAILED: ${failed[*]}" && exit 1; }
