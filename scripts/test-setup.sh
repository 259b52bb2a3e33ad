#!/usr/bin/env bash
# Tests ./switchcheck in a copy of the checkout's scripts, with fakes of the programs it calls.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "$0")")")
sandbox=$(mktemp -d)
trap 'rm -rf "$sandbox"' EXIT
checkout="$sandbox/café checkout"
mkdir -p "$sandbox/bin" "$checkout/cli/src/main"
cp -r "$root/switchcheck" "$root/scripts" "$checkout"
touch -d '1 hour ago' "$checkout/cli/src/main/"{Main.java,Old.java,}
ln -s "$checkout/switchcheck" "$sandbox/link"
cd "$sandbox"
unset JAVA_HOME
export PATH=$sandbox/bin:$PATH SANDBOX=$sandbox USER_ID=1000 MISSING=

# A fake logs its call, then runs the body on standard input.
fake() {
    # shellcheck disable=SC2016 # the fake expands these
    printf '#!/bin/sh\necho "%s $*" >>"$SANDBOX/calls"\n%s\n' "$1" "$(cat)" >"bin/$1"
    chmod +x "bin/$1"
}
fake id <<'END'
echo "$USER_ID"
END
fake sudo <<'END'
exec "$@"
END
fake dpkg <<'END'
[ "$1" != --print-architecture ] || echo amd64
END
fake apt-get <<'END'
case $* in *install*) [ -z "$APT_FAILS" ] && touch "$SANDBOX/installed" ;; esac
END
fake mvn <<'END'
sleep 0.3
touch cli/target/switchcheck.jar
[ -z "$BUILD_FAILS" ]
END
fake java <<'END'
while [ "$1" != -jar ]; do
    case $1 in -Dswitchcheck.exitOffset=*) offset=${1#*=} ;; esac
    case $1 in -Dswitchcheck.ifMissing=*) if_missing=${1#*=} ;; esac
    shift
done
[ -f "$2" ] || exit 99
status=0
case $3/$4 in
list/*) locale charmap ;;
check/red) status=1 ;;
check/typo) status=2 ;;
*/no-jvm) echo "Could not reserve enough space" && exit 1 ;;
*/killed) kill -KILL $$ ;;
check/slow) echo $$ >"$SANDBOX/pid" && exec sleep 60 ;;
check/gdb) trap 'exit $offset' INT && echo $$ >"$SANDBOX/pid" && while :; do sleep 0.05; done ;;
*)
    [ "$if_missing" != list ] || printf '%s\n' $MISSING
    [ -z "$MISSING" ] || [ -e "$SANDBOX/installed" ] || status=3
    ;;
esac
exit $((status + offset))
END

fail() {
    echo "FAIL: $case_name: $1" >&2
    cat calls output >&2
    exit 1
}

# Starts a case: its name, the expected exit status, and the command.
expect() {
    local wanted=$2 status=0
    case_name=$1
    shift 2
    rm -f installed
    : >calls
    "$@" >output 2>&1 </dev/null || status=$?
    ((status == wanted)) || fail "exit status $status, not $wanted"
}

called() {
    [[ $(grep -c -- "$2" calls) == "$1" ]] || fail "expected $1 calls like: $2"
}

printed() {
    grep -qF -- "$1" output || fail "did not print: $1"
}

twice_at_once() {
    ./link check &
    ./link check && wait $!
}

at_terminal() {
    echo "$1" | script -qec './link check' /dev/null
}

signalled() {
    rm -f pid
    env --default-signal ./link check "${2-slow}" &
    timeout 30 sh -c 'until [ -s pid ]; do sleep 0.05; done'
    kill -"$1" $!
    wait $!
}

expect "two first runs share one build" 0 twice_at_once
called 1 ^mvn
expect "a verdict takes one JVM and no build" 1 ./link check red
called 0 ^mvn
called 1 ^java
LC_ALL=C expect "the JVM gets a UTF-8 locale" 0 ./link list
printed UTF-8
touch "$checkout/cli/src/main/Main.java"
BUILD_FAILS=1 expect "an edit rebuilds, and a failed build stops the run" 2 ./link check
called 0 ^java
expect "the jar of a failed build is not trusted" 0 ./link check
called 1 ^mvn
rm "$checkout/cli/src/main/Old.java"
expect "a deletion rebuilds" 0 ./link check
called 1 ^mvn
expect "SIGTERM reaches the JVM" 143 signalled TERM
[[ ! -e /proc/$(<pid) ]] || fail "it still runs"
expect "so does Ctrl-C" 130 signalled INT
[[ ! -e /proc/$(<pid) ]] || fail "it still runs"

expect "a JVM that outlives Ctrl-C gives the status" 0 signalled INT gdb
expect "SIGKILL of the launcher stops the JVM" 137 signalled KILL
timeout 30 sh -c "while grep -qs '^State:.[^Z]' /proc/$(<pid)/status; do sleep 0.05; done" ||
    fail "it still runs"

for command in check replay; do
    expect "$command: a JVM that cannot start is no verdict" 2 ./link "$command" no-jvm
    printed "Java did not start"
done
expect "nor is one that is killed" 2 ./link check killed
mkdir -p switchcheck-out/replays ./-o=ut
touch {switchcheck-out,./-o=ut}/{results.json,junit.xml,summary.md,report.html}
expect "help leaves the reports" 0 ./link check --help
[[ -e switchcheck-out/results.json ]] || fail "they are gone"
expect "a run that cannot start removes the reports in --out" 2 ./link check no-jvm --out=-o=ut
[[ -z $(ls ./-o=ut) && -e switchcheck-out/results.json ]] || fail "the wrong files are left"
expect "or else in the usual folder" 2 ./link check no-jvm
[[ $(ls switchcheck-out) == replays ]] || fail "the wrong files are left"

USER_ID=0 expect "an error with nothing missing installs nothing" 2 ./link check typo
called 0 ^apt-get
MISSING="qemu-user g++"
USER_ID=0 expect "root installs at once and runs again" 0 ./link check "my lib" --arch all
called 3 'check my lib --arch all$'
called 1 '^apt-get.* install .* qemu-user g++$'
called 0 ^sudo
USER_ID=0 expect "so it does for any other command" 0 ./link replay saved.txt --gdb
called 1 '^apt-get.* install .* qemu-user g++$'
USER_ID=0 APT_FAILS=1 expect "a failed install stops the run" 2 ./link check
printed "Could not install"
expect "a terminal user who agrees installs with sudo" 0 at_terminal y
called 1 '^sudo.* install .* qemu-user g++$'
expect "a terminal user who declines gets the command" 2 at_terminal n
called 0 ^apt-get
printed "sudo apt-get install"
expect "a user with no terminal gets the command" 2 ./link check
called 0 ^apt-get
printed "sudo apt-get install --no-install-recommends qemu-user g++"
USER_ID=0 MISSING=libfoo-dev:arm64 expect "no architecture is added" 2 ./link check
called 0 'add-architecture\|^apt-get'
printed "--runner container"
USER_ID=0 MISSING=bash- expect "a removal is not a package" 2 ./link check
called 0 ^apt-get
echo "The set-up scripts passed."
