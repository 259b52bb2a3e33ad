#!/usr/bin/env bash
# The body of action.yml: checks $SUBJECT with $FLAGS, and writes the job's summary.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/common.sh
. "$root/scripts/common.sh"
# shellcheck source=scripts/launch.sh
. "$root/scripts/launch.sh"
# GitHub's runners name each JDK that they have. The job's own Java stays as it is.
export JAVA_HOME=${JAVA_HOME_17_X64:-${JAVA_HOME_17_ARM64:-${JAVA_HOME-}}}
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
jar=$HOME/.cache/switchcheck-action/switchcheck.jar
out=switchcheck-out

prepare() {
    [[ -f $jar ]] || { (cd "$root" && package_jar) && install -D "$root/cli/target/switchcheck.jar" "$jar"; } ||
        refuse "switchcheck could not be built."
}

# Split at white space, with no expansion: the flags may hold globs such as fp.*.
read -rd '' -a flags <<<"${FLAGS-}" || true
trap '[[ ! -f $out/summary.md ]] || cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"' EXIT
SWITCHCHECK_SUDO=yes launch check --runner local ${flags[@]+"${flags[@]}"} --out "$out" -- "$SUBJECT"
