#!/usr/bin/env bash
# Runs switchcheck from a release, on the Java runtime that came with it.
set -euo pipefail

lib=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/../lib/switchcheck
# shellcheck source=scripts/common.sh
. "$lib/common.sh"
# shellcheck source=scripts/launch.sh
. "$lib/launch.sh"
java=$lib/runtime/bin/java
jar=$lib/switchcheck.jar

prepare() {
    [[ -x $java && -f $jar ]] || refuse "This copy of switchcheck is not whole; unpack it again."
}

launch "$@"
