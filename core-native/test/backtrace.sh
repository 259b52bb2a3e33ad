#!/bin/sh
# Stops overflow.c inside its coroutine, in C and then at every instruction of a switch to main.
# Each of gdb's backtraces must name every frame, and end at swco_outermost until the stack changes
# and at main from then on. A back end in C changes stacks inside libc, so only its start is tried.
# usage: backtrace.sh GDB PROGRAM BACKEND [QEMU -L SYSROOT OPTION...]
set -eu
gdb=$1
program=$2
if [ "$3" = asm ]; then
  first='*swco_backend_switch' steps=1000 reaches_main=1
else
  first=swco_backend_switch steps=6 reaches_main=0
fi
shift 3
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
cat >"$work/commands" <<END
break overrun
continue
backtrace
tbreak $first
continue
set \$steps = $steps
while \$_caller_is("swco_backend_switch", 0) && \$steps-- > 0
  backtrace
  stepi
end
echo stepped\\n
kill
END
"$gdb" -nx -batch "$program" "$@" -x "$work/commands" 2>&1 | tee "$work/log"

awk -v reaches_main=$reaches_main '
  /^#0 / { traces++ }
  /^#[0-9]/ { last[traces] = $0; seen[traces] += / overrun /; bad += / \?\? / }
  /Backtrace stopped/ { bad++ }
  /^stepped/ { stepped = 1 }
  END {
    for (i = 1; seen[i] && last[i] ~ / swco_outermost /; i++) inside++
    for (; !seen[i] && last[i] ~ / main /; i++) outside++
    exit bad || !stepped || inside < 2 || outside < reaches_main || inside + outside != traces
  }' "$work/log"
