#!/usr/bin/env bash
# Follows the README as root in a new Debian system, from a release archive to a pinned workflow.
# The current folder holds the archive, README.md and the CMake example as mylib.
set -euo pipefail
readme=$PWD/README.md

fail() {
    echo "FAIL: $1" >&2
    exit 1
}

# usage: block LANGUAGE NUMBER
block() {
    awk -v fence='```'"$1" -v wanted="$2" '
        /^```/ { inside = $0 == fence && ++seen == wanted; next }
        inside' "$readme"
}

# usage: expect STATUS COMMANDS
expect() {
    local status=0
    eval "$2" >/tmp/output 2>&1 || status=$?
    ((status == $1)) || fail "$2 exited with $status: $(cat /tmp/output)"
}

! command -v java || fail "this system has Java"
rm mylib/{adapter.c,switchcheck.toml}
sed -i 's/d8, d9,/d8, d8,/' mylib/src/aarch64.S

expect 0 "$(block sh 1)"
block toml 1 >check/switchcheck.toml
block c 1 >check/adapter.c
expect 1 "$(block sh 2)"
finding=$(block text 1 | sed -n '2s/^ *//p')
grep -qF "$finding" /tmp/output || fail "the check does not say: $finding"

expect 1 "$(block sh 3)"
expect 1 "sh fault.c"
grep -qxF "$finding" /tmp/output || fail "fault.c does not say: $finding"
own_lines=$(($(wc -l <fault.c) - $(wc -l <check/adapter.c)))
((own_lines <= 80)) || fail "fault.c has $own_lines lines of its own"

sed -i 's/d8, d8,/d8, d9,/' src/aarch64.S
expect 0 "sh fault.c"
expect 0 "$(block sh 2)"
expect 0 "$(block sh 4)"
grep -Eq 'REF: "[0-9a-f]{40}"' .github/workflows/switchcheck.yml || fail "the workflow is not pinned"
