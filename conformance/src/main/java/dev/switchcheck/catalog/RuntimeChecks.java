package dev.switchcheck.catalog;

import dev.switchcheck.check.Check;
import dev.switchcheck.runtime.Programs;
import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Theme;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The checks on schedulers, timers, condition variables, descriptors and hooks. */
final class RuntimeChecks {
  private static final String SAME_AS_PLAIN =
      "A hook stands in for a libc call in unchanged code, so it gives that call's result and errno.";

  private RuntimeChecks() {}

  static List<Check> all() {
    return Stream.of(scheduling(), descriptors(), hooks()).flatMap(List::stream).toList();
  }

  private static Check check(String name, String summary, String rule, Programs programs) {
    return Check.required("runtime." + name, summary, arch -> rule, programs);
  }

  private static List<Check> scheduling() {
    return List.of(
        check(
            "tasks",
            "Each spawned task runs once, to its end, before the scheduler returns.",
            "switchcheck.h: sc_run runs the tasks until all have returned.",
            Programs.of(
                Part.TASKS, Theme.TASKS, "A yields", "A spawns B / B yields / B sleeps 5ms")),
        check(
            "fairness",
            "Tasks that only yield starve no other task, timer or descriptor.",
            "switchcheck.h: sc_task_yield lets the other tasks, the timers and the descriptors have a turn.",
            Programs.of(
                Part.TASKS,
                Theme.FAIRNESS,
                "A yields / A yields / B spins",
                "A sleeps 5ms / B spins / B spins",
                "A sleeps 5ms / B spins / B spins / B spins / C spins / C spins / C spins",
                "A polls P1r in for 5000ms / B yields / B writes P1w 1B / B spins")),
        check(
            "timeouts",
            "Sleeps and time-outs of any length, zero included, end neither early nor late.",
            "poll(2), nanosleep(2): a time-out is a minimum, and zero returns at once.",
            Programs.of(
                Part.TASKS,
                Theme.TIMEOUTS,
                "A sleeps 0ms",
                "A sleeps 3600000ms",
                "A sleeps 2147483647ms",
                "A waits on C1 for 0ms / A waits on C1 for 3600000ms",
                "A polls P1r in for 0ms / A polls P1w out for 0ms / A polls P1r in for 3600000ms")),
        check(
            "wall-clock",
            "Setting the wall clock moves no deadline.",
            "POSIX, clock_settime: setting CLOCK_REALTIME has no effect on threads that wait for a relative time.",
            Programs.of(
                Part.TASKS,
                Theme.WALL_CLOCK,
                "A sleeps 5000ms / B sleeps 10ms / B moves the wall clock by 3600s",
                "A sleeps 5000ms / B sleeps 10ms / B moves the wall clock by -3600s")),
        check(
            "busy",
            "A time-out counts from its call, however long tasks worked before it.",
            "nanosleep(2): the caller is suspended for at least the time that it asks for.",
            Programs.of(
                Part.TASKS,
                Theme.BUSY,
                "A works 500ms / A sleeps 1000ms",
                "A sleeps 1000ms / B works 500ms")),
        check(
            "conditions",
            "A signal wakes one waiter and a broadcast all; no wake-up is lost, spurious or doubled.",
            "switchcheck.h: condition variables have no spurious wake-up; POSIX: a signal unblocks a waiter if there is one.",
            Programs.of(
                Part.CONDITIONS,
                Theme.CONDITIONS,
                "A waits on C1 for 1000ms / A sleeps 5000ms / B sleeps 5ms / B signals C1",
                "A sleeps 10ms / A signals C1 / B waits on C1 for 10ms / C waits on C1 for 5000ms",
                "A waits on C1 for 10ms / B waits on C1 for 5000ms / C sleeps 10ms / C signals C1",
                "A waits on C1 for ever / B waits on C1 for ever / C sleeps 500ms / C broadcasts C1")),
        check(
            "shared-stacks",
            "Every wait works for tasks on shared stacks.",
            "Another task may occupy a waiter's stack, so no wait record or result may be kept there.",
            Programs.of(
                Part.SHARED_STACKS,
                Theme.SHARED_STACKS,
                "A spawns B on stack1 / A spawns C on stack1 / B polls P1r in for 5000ms / C sleeps 5ms / C writes P1w 1B / C sleeps 5ms")));
  }

  private static List<Check> descriptors() {
    return List.of(
        check(
            "poll",
            "A poll ends when an entry is ready, and reports only what was.",
            "poll(2): revents holds the events that occurred, and the result counts the entries that have any.",
            Programs.of(
                Part.DESCRIPTORS,
                Theme.POLL,
                "A polls P1r in for ever / B sleeps 5ms / B closes P1w")),
        check(
            "streams",
            "Reads and writes that wait lose, repeat and reorder no byte.",
            "pipe(7), unix(7): a stream delivers each byte once, in order, and then its end.",
            Programs.of(
                Part.DESCRIPTORS,
                Theme.STREAMS,
                "A writes P1w 10000B / A closes P1w / B reads P1r 5000B / B reads P1r 5000B / B reads P1r 5000B / B reads P1r 5000B")),
        check(
            "waiters",
            "Several tasks can wait for one descriptor.",
            "poll(2): every caller that waits for a descriptor learns that it is ready.",
            Programs.of(
                Part.DESCRIPTORS,
                Theme.WAITERS,
                "A polls P1r in for 5000ms / B polls P1r in for 5000ms / C sleeps 5ms / C writes P1w 1B",
                "A reads S1a 1B / B writes S1a 20000B / C sleeps 5ms / C writes S1b 1B / C sleeps 1000ms / C shuts S1b down")),
        check(
            "close",
            "Closing a descriptor under a waiter does not mix it up with the next to get its number.",
            "close(2): the number is free at once, and the descriptor that gets it is another one.",
            Programs.of(
                Part.DESCRIPTORS,
                Theme.CLOSE,
                "A polls P1r in for 1000ms / B sleeps 5ms / B closes P1r under its waiters / B closes P1w / B reopens P1 / B spawns C / B polls P1r in for 5000ms / C sleeps 5ms / C writes P1w 1B",
                "A polls P1r in for 300ms / B sleeps 5ms / B closes P1r under its waiters / B closes P1w / B reopens P1 / B spawns C / B polls P1r in for 5000ms / C sleeps 1000ms / C writes P1w 1B",
                "A polls P2r in for ever / A closes P1r under its waiters / A closes P1w / A reopens P1 / A writes P1w 10B / B reads P1r 10B / C writes P1w 1B / C writes P2w 1B")));
  }

  private static List<Check> hooks() {
    return List.of(
        check(
            "connect",
            "A hooked connect succeeds and fails as the plain call does.",
            SAME_AS_PLAIN,
            Programs.onHook("connect", connections())),
        check(
            "hooks",
            "Hooked calls give the plain calls' results, errors and bytes, and wait as long.",
            SAME_AS_PLAIN,
            Programs.onAllHooks()));
  }

  private static List<String> connections() {
    List<String> cases = new ArrayList<>();
    for (String mode : List.of("blocking", "non-blocking")) {
      for (String domain : List.of("tcp", "unix")) {
        for (String peer : List.of("refuser", "listener")) {
          cases.add(
              "A creates K1 as %s / A makes K1 %s / A connects K1 to %1$s-%3$s"
                  .formatted(domain, mode, peer));
        }
      }
    }
    return cases;
  }
}
