#!/bin/sh
# Stops overflow.c inside its coroutine, in C and then in the switch. Each of gdb's backtraces must
# name every frame and end at swco_outermost.
# usage: backtrace.sh GDB PROGRAM [QEMU -L SYSROOT]
set -eu
gdb=$1
program=$2
shift 2
work=$(mktemp -d)
qemu=
trap '[ -z "$qemu" ] || kill -KILL "$qemu" 2>/dev/null || true; rm -r "$work"' EXIT

if [ $# = 0 ]; then
  set -- -ex 'starti heap'
else
  "$@" -g "$work/socket" "$program" heap &
  qemu=$!
  until grep -q " 00010000 .* $work/socket$" /proc/net/unix; do # that flag means listening
    kill -0 "$qemu"
    sleep 0.05
  done
  set -- -ex 'set remotetimeout 60' -ex "set sysroot $3" -ex "target remote $work/socket"
fi
"$gdb" -nx -batch "$program" "$@" -ex 'break overrun' -ex continue -ex backtrace \
  -ex 'break swco_backend_switch' -ex continue -ex 'stepi 5' -ex backtrace -ex kill 2>&1 |
  tee "$work/log"

awk '
  /^#0 / { traces++ }
  /^#[0-9]/ { last[traces] = $0; seen[traces] += / overrun /; bad += / \?\? / }
  /Backtrace stopped/ { bad++ }
  END {
    for (i = 1; i <= 2; i++) bad += !seen[i] || last[i] !~ / swco_outermost /
    exit bad != 0
  }' "$work/log"
