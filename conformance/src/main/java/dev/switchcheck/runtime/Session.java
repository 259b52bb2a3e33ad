package dev.switchcheck.runtime;

import dev.switchcheck.agent.Adapter;
import dev.switchcheck.build.Executable;
import dev.switchcheck.runtime.program.Part;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.supervisor.Entry;
import dev.switchcheck.supervisor.Reply;
import dev.switchcheck.supervisor.Supervisor;
import dev.switchcheck.supervisor.Symbols;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs programs in one built runtime agent. */
final class Session implements AutoCloseable {
  private static final int HEADER_WORDS = 2;
  private static final int STEP_WORDS = 8;
  private static final int EVENT_WORDS = 5;
  private static final int PROBES = 3;

  // The values of sca_mode in runtime.h.
  private static final long PROBE = 0;
  private static final long RUN_TASKS = 1;
  private static final long COMPARE_CALLS = 2;

  /** In the order of SCA_CALLS in libc.h. */
  static final List<String> LIBC_CALLS =
      List.of(
          ("read readv recv recvfrom recvmsg write writev send sendto sendmsg "
                  + "socket connect accept poll usleep fcntl setsockopt dup close")
              .split(" "));

  private final Supervisor supervisor;
  private final Set<String> hooked = new HashSet<>();

  /** The last round of a program that ran, and what was wrong with it. */
  record Attempt(Trace trace, Optional<Judge.Finding> finding) {
    boolean failed() {
      return finding.isPresent();
    }

    Program program() {
      return trace.program();
    }
  }

  Session(Executable executable) {
    supervisor = new Supervisor(executable);
  }

  Set<Part> parts() {
    Set<String> functions = Adapter.of(supervisor.features()).withWholeRuntime().functions();
    return Stream.of(Part.values())
        .filter(part -> functions.contains(part.function()))
        .collect(Collectors.toSet());
  }

  Symbols symbols() {
    return supervisor.symbols();
  }

  /** The libc functions that the probe found replaced. */
  Set<String> hooked() {
    return hooked;
  }

  /** Sleeps briefly in real time. Gives the reason if that shows that time cannot be virtual. */
  Optional<String> probe() {
    // A sleep that is broken and returns at once can look like a real one on a busy machine.
    for (int i = 0; i < PROBES; i++) {
      Reply reply = supervisor.exchange(new long[] {PROBE, 0}, i == 0, Supervisor.PATIENCE);
      List<Event> all = events(reply, 0);
      all.stream().filter(event -> event.kind() == Event.Kind.HOOKS_FOUND).forEach(this::noteHooks);
      List<Event> events = all.stream().filter(event -> event.kind() == Event.Kind.PROBED).toList();
      if (events.stream().anyMatch(event -> event.detail() != 0)) {
        return Optional.of(
            "its tasks run on another thread than sc_run, where time is not virtual");
      }
      if (events.stream().noneMatch(event -> event.value() != 0)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        "its time cannot be made virtual: sc_sleep does not both read a clock and wait through libc");
  }

  private void noteHooks(Event found) {
    IntStream.range(0, LIBC_CALLS.size())
        .filter(i -> (found.value() >> i & 1) != 0)
        .mapToObj(LIBC_CALLS::get)
        .forEach(hooked::add);
  }

  Attempt attempt(Program program, boolean fresh, Duration patience) {
    long[] request = encode(program);
    for (int round = 1; ; round++) {
      Reply reply = supervisor.exchange(request, fresh && round == 1, patience);
      Trace trace =
          new Trace(
              program.withRounds(round), events(reply, program.steps().size()), reply.ending());
      Attempt attempt = new Attempt(trace, Judge.verdict(trace));
      if (attempt.failed() || round == program.rounds()) {
        return attempt;
      }
    }
  }

  private static long[] encode(Program program) {
    long[] request = new long[HEADER_WORDS + STEP_WORDS * program.steps().size()];
    request[0] = program.comparesCalls() ? COMPARE_CALLS : RUN_TASKS;
    request[1] = program.steps().size();
    int next = HEADER_WORDS;
    for (Step step : program.steps()) {
      request[next] = step.task();
      request[next + 1] = ordinal(step.verb());
      for (int i = 0; i < step.arguments().size(); i++) {
        request[next + 2 + i] = step.argument(i);
      }
      next += STEP_WORDS;
    }
    return request;
  }

  @SuppressWarnings("EnumOrdinal") // The agent's enum has the same order.
  private static int ordinal(Enum<?> constant) {
    return constant.ordinal();
  }

  /** Stops at a record that the subject scribbled over; without its end, a trace cannot pass. */
  private static List<Event> events(Reply reply, int steps) {
    List<Event> events = new ArrayList<>(reply.trace().size());
    for (Entry entry : reply.trace()) {
      if (entry.size() != EVENT_WORDS || entry.kind() > Event.Kind.values().length) {
        break;
      }
      Event event = Event.of(entry);
      boolean namesStep = event.kind() == Event.Kind.CALLED || event.kind() == Event.Kind.RETURNED;
      if (event.step() < 0 || (namesStep && event.step() >= steps)) {
        break;
      }
      events.add(event);
    }
    return events;
  }

  @Override
  public void close() {
    supervisor.close();
  }
}
