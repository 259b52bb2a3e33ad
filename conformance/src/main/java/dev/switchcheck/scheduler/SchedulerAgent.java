package dev.switchcheck.scheduler;

import dev.switchcheck.check.NotRun;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.protocol.Reply;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.scheduler.rules.Event;
import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The protocol of the agent in native/runtime: requests, and the events that answer them. */
@SuppressWarnings("EnumOrdinal") // An ordinal is the value on the wire.
record SchedulerAgent(Supervisor supervisor) {
  private static final int HEADER_WORDS = 4;
  private static final int STEP_WORDS = 8;
  private static final int EVENT_WORDS = 5;
  private static final int PROBES = 3;

  private enum RequestMode {
    PROBE,
    RUN_TASKS,
    COMPARE_CALLS
  }

  /** Each call's index is its bit in a HOOKS_FOUND event. */
  static final List<String> LIBC_CALLS =
      List.of(
          ("read readv recv recvfrom recvmsg write writev send sendto sendmsg "
                  + "socket connect accept poll usleep fcntl setsockopt dup close select nanosleep")
              .split(" "));

  Set<SchedulerFeature> features() {
    Set<String> functions = Adapter.of(supervisor.features()).withWholeRuntime().functions();
    return Stream.of(SchedulerFeature.values())
        .filter(feature -> functions.contains(feature.function()))
        .collect(Collectors.toSet());
  }

  /**
   * What a probe found.
   *
   * @param hooked the libc functions that the subject replaces
   * @param descriptorLimit the first number that no descriptor can have, once the library has
   *     started
   */
  record Findings(Set<String> hooked, long descriptorLimit) {}

  /**
   * Sleeps briefly in real time, and throws NotRun if that shows that time cannot be made virtual.
   */
  Findings probe(Duration timeLimit) {
    long[] request = new long[HEADER_WORDS];
    request[0] = RequestMode.PROBE.ordinal();
    // A broken sleep that returns at once can look like a real one on a busy machine.
    for (int i = 0; i < PROBES; i++) {
      List<Event> events = events(supervisor.exchange(request, i == 0, timeLimit), 0);
      List<Event> probed =
          events.stream().filter(event -> event.kind() == Event.Kind.PROBED).toList();
      if (probed.stream().anyMatch(event -> event.detail() != 0)) {
        throw NotRun.skipped(
            "its tasks run on another thread than sc_run, where time is not virtual");
      }
      if (probed.stream().allMatch(event -> event.value() == 0)) {
        return new Findings(
            hooked(events), values(events, Event.Kind.LIMIT_FOUND).min().orElse(Long.MAX_VALUE));
      }
    }
    throw NotRun.skipped(
        "its time cannot be made virtual: sc_sleep does not both read a clock and wait through libc");
  }

  private static Set<String> hooked(List<Event> events) {
    return BitSet.valueOf(values(events, Event.Kind.HOOKS_FOUND).limit(1).toArray()).stream()
        .filter(bit -> bit < LIBC_CALLS.size())
        .mapToObj(LIBC_CALLS::get)
        .collect(Collectors.toSet());
  }

  private static LongStream values(List<Event> events, Event.Kind kind) {
    return events.stream().filter(event -> event.kind() == kind).mapToLong(Event::value);
  }

  static long[] encode(Script script, Pace pace) {
    long[] request = new long[HEADER_WORDS + STEP_WORDS * script.steps().size()];
    request[0] =
        (script.comparesCalls() ? RequestMode.COMPARE_CALLS : RequestMode.RUN_TASKS).ordinal();
    request[1] = script.steps().size();
    request[2] = pace.pauseMs();
    request[3] = pace.fine() ? 1 : 0;
    int next = HEADER_WORDS;
    for (ScriptStep step : script.steps()) {
      request[next] = step.task();
      request[next + 1] = step.verb().ordinal();
      for (int i = 0; i < step.arguments().size(); i++) {
        request[next + 2 + i] = step.argument(i);
      }
      next += STEP_WORDS;
    }
    return request;
  }

  /** Stops at a record that the subject wrote over. Without its end, a trace cannot pass. */
  static List<Event> events(Reply reply, int steps) {
    return reply.trace().stream()
        .takeWhile(
            record -> record.size() == EVENT_WORDS && record.kind() <= Event.Kind.values().length)
        .map(Event::of)
        .takeWhile(event -> event.step() >= 0 && (event.step() < steps || !event.namesStep()))
        .toList();
  }
}
