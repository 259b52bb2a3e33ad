package dev.switchcheck.catalog;

import static dev.switchcheck.check.Check.Tag.OMISSION;
import static dev.switchcheck.check.Check.Tag.ONE_BUILD;
import static dev.switchcheck.check.Check.Tag.UNSANITIZED;

import dev.switchcheck.check.Check;
import dev.switchcheck.scheduler.ScriptCheck;
import dev.switchcheck.scheduler.rules.LeakRule;
import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Theme;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The checks on schedulers, timers, condition variables, descriptors and hooks. Each fixed case
 * costs a process, which is slow under QEMU, so related steps share one.
 */
final class RuntimeChecks {
  private static final String SAME_AS_PLAIN =
      "A hook stands in for a libc call in unchanged code, so it gives that call's result and errno.";

  private RuntimeChecks() {}

  static List<Check> all() {
    return Stream.of(scheduling(), descriptors(), hooks(), unusual(), surroundings())
        .flatMap(List::stream)
        .toList();
  }

  private static Check check(String name, String summary, String rule, ScriptCheck programs) {
    return Check.required("runtime." + name, summary, rule, programs);
  }

  private static List<Check> scheduling() {
    return List.of(
        check(
                "tasks",
                "Each spawned task runs once, to its end, before the scheduler returns.",
                "switchcheck.h: sc_run runs the tasks until all have returned.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.TASKS,
                    "A yields",
                    "A spawns B / B yields / B sleeps 5ms"))
            .inTurn(1),
        check(
                "fairness",
                "Tasks that only yield starve no other task, timer or descriptor.",
                "switchcheck.h: sc_task_yield lets the other tasks, the timers and the descriptors have a turn.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.FAIRNESS,
                    "A yields / A yields / B spins",
                    "A sleeps 5ms / B spins / B spins",
                    "A sleeps 5ms / B spins / B spins / B spins / C spins / C spins / C spins",
                    "A polls P1r in for 5000ms / B yields / B writes P1w 1B / B spins"))
            .with(ONE_BUILD),
        check(
            "timeouts",
            "Sleeps and time-outs of any length, zero included, end neither early nor late.",
            "poll(2), nanosleep(2): a time-out is a minimum, and zero returns at once.",
            ScriptCheck.of(
                SchedulerFeature.TASKS,
                Theme.TIMEOUTS,
                "A sleeps 0ms / A sleeps 3600000ms / A sleeps 2147483647ms",
                "A waits on C1 for 0ms / A waits on C1 for 3600000ms",
                "A polls P1r in for 0ms / A polls P1w out for 0ms / A polls P1r in for 3600000ms")),
        check(
                "wall-clock",
                "Setting the wall clock moves no deadline.",
                "POSIX, clock_settime: setting CLOCK_REALTIME has no effect on threads that wait for a relative time.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.WALL_CLOCK,
                    "A sleeps 5000ms / B sleeps 10ms / B moves the wall clock by 3600s",
                    "A sleeps 5000ms / B sleeps 10ms / B moves the wall clock by -3600s"))
            .with(OMISSION, ONE_BUILD),
        check(
                "busy",
                "A time-out counts from its call, however long tasks worked before it.",
                "nanosleep(2): the caller is suspended for at least the time that it asks for.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.BUSY,
                    "A works 500ms / A sleeps 1000ms",
                    "A sleeps 1000ms / B works 500ms"))
            .with(OMISSION, ONE_BUILD),
        check(
            "conditions",
            "A signal wakes one waiter and a broadcast all; no wake-up is lost, spurious or doubled.",
            "switchcheck.h: condition variables have no spurious wake-up; POSIX: a signal unblocks a waiter if there is one.",
            ScriptCheck.of(
                SchedulerFeature.CONDITIONS,
                Theme.CONDITIONS,
                "A waits on C1 for 1000ms / A sleeps 5000ms / B sleeps 5ms / B signals C1",
                "A sleeps 10ms / A signals C1 / B waits on C1 for 10ms / C waits on C1 for 5000ms",
                "A waits on C1 for 10ms / B waits on C1 for 5000ms / C sleeps 10ms / C signals C1",
                "A waits on C1 for ever / B waits on C1 for ever / C sleeps 500ms / C broadcasts C1")),
        check(
            "shared-stacks",
            "Every wait works for tasks on shared stacks.",
            "Another task may occupy a waiter's stack, so no wait record or result may be kept there.",
            ScriptCheck.of(
                SchedulerFeature.SHARED_STACKS,
                Theme.SHARED_STACKS,
                "A spawns B on stack1 / A spawns C on stack1 / B polls P1r in for 5000ms / C sleeps 5ms / C writes P1w 1B / C sleeps 5ms")));
  }

  private static List<Check> descriptors() {
    return List.of(
        check(
                "poll",
                "A poll ends when an entry is ready, and reports only what was.",
                "poll(2): revents holds the events that occurred, and the result counts the entries that have any.",
                ScriptCheck.of(
                    SchedulerFeature.DESCRIPTORS,
                    Theme.POLL,
                    "A polls P1r in for ever / B sleeps 5ms / B closes P1w",
                    "A writes P1w 4096B / A polls P1w out for 5000ms / B sleeps 500ms / B reads P1r 4096B",
                    "A polls S1a in and S1a out for 5000ms / A polls S1a out and S1a in for 5000ms"
                        + " / A polls P1r in and P1r in for 5000ms / B sleeps 500ms / B writes P1w 1B"))
            .inTurn(2),
        check(
            "streams",
            "Reads and writes that wait lose, repeat and reorder no byte.",
            "pipe(7), unix(7): a stream delivers each byte once, in order, and then its end.",
            ScriptCheck.of(
                SchedulerFeature.DESCRIPTORS,
                Theme.STREAMS,
                "A writes P1w 10000B / A closes P1w / B reads P1r 5000B / B reads P1r 5000B / B reads P1r 5000B / B reads P1r 5000B")),
        check(
                "waiters",
                "Several tasks can wait for one descriptor.",
                "poll(2): every caller that waits for a descriptor learns that it is ready.",
                ScriptCheck.of(
                    SchedulerFeature.DESCRIPTORS,
                    Theme.WAITERS,
                    "A polls P1r in for 5000ms / B polls P1r in for 5000ms / C sleeps 5ms / C writes P1w 1B",
                    "A reads S1a 1B / B writes S1a 20000B / C sleeps 5ms / C writes S1b 1B / C sleeps 1000ms / C shuts S1b down",
                    "A reads S1a 1B / B writes S1a 10000B / C sleeps 500ms / C reads S1b 32768B / C sleeps 500ms / C shuts S1b down",
                    "A writes S1a 10000B / B sleeps 5ms / B reads S1a 1B / B polls S1a in for 5000ms / C sleeps 500ms / C writes S1b 1B"
                        + " / C sleeps 500ms / C writes S1b 1B / C sleeps 500ms / C reads S1b 32768B / C sleeps 500ms / C shuts S1b down"))
            .with(ONE_BUILD),
        check(
                "close",
                "Closing a descriptor under a waiter does not mix it up with the next to get its number.",
                "close(2): the number is free at once, and the descriptor that gets it is another one.",
                ScriptCheck.of(
                    SchedulerFeature.DESCRIPTORS,
                    Theme.CLOSE,
                    "A polls P1r in for 1000ms / B sleeps 5ms / B closes P1r under its waiters / B closes P1w / B reopens P1 / B spawns C / B polls P1r in for 5000ms / C sleeps 5ms / C writes P1w 1B",
                    "A polls P2r in and P1r in for 1000ms / B sleeps 5ms / B closes P1r under its waiters / B closes P1w / B reopens P1 / B writes P1w 1B",
                    "A polls P1r in for 300ms / B sleeps 5ms / B closes P1r under its waiters / B closes P1w / B reopens P1 / B spawns C / B polls P1r in for 5000ms / C sleeps 1000ms / C writes P1w 1B",
                    "A polls P2r in for ever / A closes P1r under its waiters / A closes P1w / A reopens P1 / A writes P1w 10B / B reads P1r 10B / C writes P1w 1B / C writes P2w 1B"))
            .with(ONE_BUILD));
  }

  private static List<Check> hooks() {
    return List.of(
        check(
                "connect",
                "A hooked connect succeeds and fails as the plain call does.",
                SAME_AS_PLAIN,
                ScriptCheck.onConnect(connections()))
            .with(ONE_BUILD),
        check(
            "hooks",
            "Hooked calls give the plain calls' results, errors and bytes, and wait as long.",
            SAME_AS_PLAIN,
            ScriptCheck.onOtherHooks()),
        Check.recommended(
                "runtime.timed-calls",
                "Hooked select and nanosleep give the plain calls' results, and let other tasks run.",
                SAME_AS_PLAIN,
                ScriptCheck.onTimedCalls(
                    "A calls nanosleep short / A calls nanosleep long / A calls nanosleep negative-seconds / A calls nanosleep too-many-nanoseconds",
                    selections()))
            .with(ONE_BUILD));
  }

  private static List<Check> unusual() {
    return List.of(
        check(
                "descriptors",
                "A descriptor with a high number works like any other, or is refused.",
                "getrlimit(2): a descriptor may have any number below RLIMIT_NOFILE, and poll(2) takes them all.",
                ScriptCheck.of(SchedulerFeature.DESCRIPTORS, Theme.HIGH_NUMBERS, highNumbers()))
            .with(ONE_BUILD),
        Check.recommended(
                "runtime.extremes",
                "Empty and huge polls, empty transfers and a crowd of tasks work, or are refused.",
                "poll(2): a negative descriptor is ignored, and there may be no entry; read(2), write(2): a count of zero returns zero.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.EXTREMES,
                    "A polls 0 negative entries for 0ms / A polls 0 negative entries for 300ms"
                        + " / A polls 2 negative entries for 0ms / A polls 2 negative entries for 300ms",
                    "A polls P1w out behind 1 negative entries for 300ms / A polls P1r in behind 1 negative entries for 5000ms / B sleeps 500ms / B writes P1w 1B",
                    "A polls P1r in behind 300 silent entries for 5000ms / B sleeps 5ms / B writes P1w 1B",
                    "A polls P1r in behind 3000 negative entries for 5000ms / B sleeps 5ms / B writes P1w 1B",
                    "A spawns B on stack1 / A spawns C on stack1 / B polls P1r in behind 3 silent entries for 5000ms / C sleeps 5ms / C writes P1w 1B / C sleeps 5ms",
                    "A writes P1w 0B / A reads P1r 0B / A writes P1w 10B / A reads P1r 0B / A reads P1r 10B"
                        + " / A writes S1a 0B / A reads S1b 0B / A writes S1a 10B / A reads S1b 0B / A reads S1b 10B",
                    "A opens P1 at number 0 / A spawns B / A polls P1r in for 5000ms / A reads P1r 1B / A closes P1r / B sleeps 500ms / B writes P1w 1B",
                    "A opens P1 at number 0 / A closes P2r / A closes P2w / A reopens P2 / A spawns B / A polls P2r in for 5000ms / A reads P2r 1B / A polls P2r in for 2000ms / B sleeps 500ms / B writes P2w 1B"
                        + " / B sleeps 500ms / B closes P2r under its waiters / B closes P2w / B reopens P2 / B writes P2w 1B / B sleeps 3000ms",
                    "A starts after an empty run / A runs a crowd of 1500"))
            .with(ONE_BUILD),
        Check.recommended(
                "runtime.leaks",
                "Running the same tasks again and again leaks neither memory nor descriptors.",
                "switchcheck.h: a task that has returned has no handle, so the library must free it; the destroy functions free the rest.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.LEAKS,
                    Stream.of(
                            "A spawns B / A yields / B sleeps 5ms",
                            "A waits on C1 for ever / A waits on C1 for 5ms / B sleeps 500ms / B signals C1",
                            "A polls P1r in and S1a in for 1000ms / A reads P1r 1B / A reads S1a 1B / A polls P1r in for 5ms / B sleeps 500ms / B writes P1w 1B / B sleeps 1000ms / B writes S1b 1B",
                            "A spawns B on stack1 / A spawns C on stack1 / B sleeps 5ms / C sleeps 5ms")
                        .map(steps -> "rounds " + LeakRule.ROUNDS + " / " + steps)
                        .toArray(String[]::new)))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "runtime.signals",
                "A handled signal moves no deadline, and does not end the scheduler.",
                "signal(7): poll, select, epoll_wait and the sleeps fail with EINTR after any handler, whatever SA_RESTART says.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.SIGNALS,
                    "A has a signal arrive in 400ms / A sleeps 1000ms",
                    "A has a signal arrive in 400ms / A waits on C1 for 1000ms",
                    "A has a signal arrive in 400ms / A reads P1r 10B / B sleeps 1000ms / B writes P1w 10B"
                        + " / A has a signal arrive in 400ms / A polls P1r in for 1000ms"
                        + " / A has a signal arrive in 50ms / A polls P1r in for ever"))
            .with(ONE_BUILD));
  }

  private static List<Check> surroundings() {
    String rounds = "rounds " + LeakRule.ROUNDS + " / A starts on a new thread / ";
    return List.of(
        Check.recommended(
                "runtime.thread-exit",
                "A thread that ran the scheduler leaves neither memory nor descriptors behind.",
                "switchcheck.h: no function ends a thread's scheduler, so the library must free it when the thread ends.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.THREADS,
                    rounds + "A sleeps 5ms",
                    rounds + "A polls P1r in for 5ms"))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "runtime.fork",
                "A child of fork can run the scheduler, and no child takes an event from its parent.",
                "fork(2): the child has a copy of the memory, but shares the open files, an epoll instance included.",
                ScriptCheck.of(
                    SchedulerFeature.TASKS,
                    Theme.FORK,
                    "A sleeps 1000ms / B sleeps 500ms / B forks a child that sleeps / B forks and goes on in the child / B sleeps 5ms",
                    "A polls P1r in for 5000ms / B sleeps 500ms / B writes P1w 1B / B forks a child that sleeps",
                    "A opens P1 at number 0 / A polls P2r in for 5000ms / B polls S1a in for 5000ms / C polls S1a in for 5000ms"
                        + " / D sleeps 500ms / D forks and goes on in the child / D sleeps 500ms / D writes P2w 1B / D writes S1b 1B",
                    "A opens P1 at number 0 / A spawns B / A polls P1r in for 5000ms / B sleeps 500ms / B closes P1r in a child of vfork / B writes P1w 1B"))
            .with(ONE_BUILD),
        Check.recommended(
                "runtime.shortages",
                "A spawn or poll that lacks memory, descriptors or epoll watches works, or is refused, and harms no other task.",
                "switchcheck.h: sc_spawn returns -1 if it cannot start the task; poll(2) fails with -1 and ENOMEM or EINVAL.",
                ScriptCheck.of(SchedulerFeature.TASKS, Theme.SHORTAGES, shortages()))
            .with(ONE_BUILD, UNSANITIZED));
  }

  /** A library sets itself up in its first spawn and first poll, so each lack has a process. */
  private static String[] shortages() {
    String poll =
        "A does its next poll without %s / A polls P1r in behind %d negative entries for 5000ms / B sleeps 500ms / B writes P1w 1B";
    // The shortage lasts while B waits, and so while its stack is saved for C.
    String eviction =
        "A spawns B on stack1 / A spawns C on stack1 / B does its next poll without %s / B polls 0 negative entries for 300ms / C sleeps 5ms";
    return Stream.concat(
            IntStream.range(0, Slot.LACK.choices())
                .mapToObj(lack -> "A starts after a spawn without " + Slot.LACK.word(lack)),
            Stream.of(
                poll.formatted("allocation1", 1),
                poll.formatted("allocation2", 1),
                poll.formatted("epoll-watches", 1),
                poll.formatted("descriptors", 100),
                eviction.formatted("allocation1"),
                eviction.formatted("allocation2")))
        .toArray(String[]::new);
  }

  private static String selections() {
    StringJoiner steps =
        new StringJoiner(" / ").add("A creates K1 as unix / A connects K1 to unix-listener");
    String select = "A calls select K1 %s until the peer %s at 3000ms";
    for (String unanswered : List.of("in 0ms", "in 500ms", "in+out 500ms")) {
      steps.add(select.formatted(unanswered, "sends"));
    }
    for (String answered : List.of("in 10000ms", "in aeons")) {
      steps.add(select.formatted(answered, "sends"));
      steps.add(select.formatted("in+out 10000ms", "sends"));
      steps.add("A calls recv K1 1B MSG_DONTWAIT until the peer sends at 5ms");
    }
    return steps.add(select.formatted("in ever", "closes")).toString();
  }

  /**
   * A channel takes two numbers. 1022, 1023 and 65535 are at the ends of an fd_set and of 16 bits.
   * The others are past the usual sizes of tables, and 512 more than a multiple of 1024, so that
   * one that is cut short is taken for the other channel's.
   */
  private static String[] highNumbers() {
    String waits =
        "A opens P2 at number 512 / A opens S1 at number %d / A spawns B / A spawns C / A polls S1a in for 5000ms / A reads S1a 10B"
            + " / A reads S1a 32768B".repeat(4)
            + " / B polls S1b in for 10ms / B writes S1b 10B / B sleeps 500ms / B writes S1b 10000B / B closes S1b / B sleeps 500ms / B writes P2w 1B / C polls P2r in for 5000ms";
    String hooked =
        "A creates K1 as unix at number %d / A connects K1 to unix-listener / A calls recv K1 10B no-flag until the peer sends at 5ms"
            + " / A calls read K1 10B no-flag until the peer sends at 5ms / A calls poll K1 in 500ms until the peer sends at 5ms / A calls write K1 1B no-flag until the peer reads at 5ms / A calls close K1";
    return Stream.concat(
            Stream.of(1022, 1023, 3584, 16_896, 65_535, 66_048, 102_912).map(waits::formatted),
            Stream.of(102_912, 16_896, 1024).map(hooked::formatted))
        .toArray(String[]::new);
  }

  private static String connections() {
    StringJoiner steps = new StringJoiner(" / ");
    for (String mode : List.of("blocking", "non-blocking")) {
      for (String domain : List.of("tcp", "unix")) {
        for (String peer : List.of("refuser", "listener")) {
          steps.add(
              "A creates K1 as %s / A makes K1 %s / A connects K1 to %1$s-%3$s"
                  .formatted(domain, mode, peer));
        }
      }
    }
    return steps.toString();
  }
}
