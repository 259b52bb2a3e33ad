package dev.switchcheck.runtime.program;

import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Steps for tasks. Each task takes its own in order; how tasks interleave is up to the subject.
 *
 * @param rounds how often it runs in one process
 */
public record Program(List<Step> steps, int rounds) {
  public static final int MOST_STEPS = 1000;
  public static final int MOST_ROUNDS = 10_000;

  /** The most that one process's clocks may move, so that they stay between 1970 and 2038. */
  public static final Duration LIFETIME = Duration.ofDays(3650);

  public static Program of(List<Step> steps) {
    return new Program(steps, 1);
  }

  /** Reads steps that are written with a slash between them. */
  public static Program parse(String text) {
    ProgramParser parser = new ProgramParser(List.of(Part.values()));
    Stream.of(text.split("/")).forEach(line -> parser.read(line.strip()));
    return parser.program();
  }

  public Program withRounds(int count) {
    return new Program(steps, count);
  }

  /** The tasks that no step spawns, which are spawned before the scheduler runs. */
  public BitSet firstTasks() {
    BitSet tasks = new BitSet();
    steps.forEach(step -> tasks.set(step.task()));
    steps.stream().filter(Step::spawns).forEach(step -> tasks.clear(step.argument(0)));
    return tasks;
  }

  /** How far one round can move a clock. */
  public Duration span() {
    return Duration.ofMillis(1 + steps.stream().mapToLong(Step::span).sum());
  }

  public long mostRounds() {
    return Math.min(MOST_ROUNDS, LIFETIME.dividedBy(span()));
  }

  public boolean has(Verb verb) {
    return steps.stream().anyMatch(step -> step.verb() == verb);
  }

  public boolean needsOnly(Collection<Part> parts) {
    return steps.stream().allMatch(step -> parts.contains(step.verb().part()));
  }

  /** Whether its steps are libc calls, to be compared with the plain ones. */
  public boolean comparesCalls() {
    return steps.get(0).verb().part() == Part.HOOKS;
  }

  /** The lines of a replay file that come before the steps. */
  public List<String> setting() {
    return rounds == 1 ? List.of() : List.of("rounds " + rounds);
  }

  boolean isValid() {
    List<Integer> spawned = steps.stream().filter(Step::spawns).map(s -> s.argument(0)).toList();
    return !steps.isEmpty()
        && steps.stream().allMatch(step -> step.objection().isEmpty())
        && spawned.stream().distinct().count() == spawned.size();
  }
}
