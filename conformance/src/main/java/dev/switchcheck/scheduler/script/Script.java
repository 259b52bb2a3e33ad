package dev.switchcheck.scheduler.script;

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
public record Script(List<ScriptStep> steps, int rounds) {
  public static final int MOST_STEPS = 1000;
  public static final int MOST_ROUNDS = 10_000;

  /** The most that one process's clocks may move, so that they stay between 1970 and 2038. */
  public static final Duration LIFETIME = Duration.ofDays(3650);

  public static Script of(List<ScriptStep> steps) {
    return new Script(steps, 1);
  }

  /** Reads steps that are written with a slash between them. */
  public static Script parse(String text) {
    ScriptParser parser = new ScriptParser(List.of(SchedulerFeature.values()));
    Stream.of(text.split("/")).forEach(line -> parser.read(line.strip()));
    return parser.script();
  }

  public Script withRounds(int count) {
    return new Script(steps, count);
  }

  /** With each time in milliseconds multiplied. */
  public Script slowed(int factor) {
    return new Script(steps.stream().map(step -> step.slowed(factor)).toList(), rounds);
  }

  /** The tasks that no step spawns, which are spawned before the scheduler runs. */
  public BitSet firstTasks() {
    BitSet tasks = new BitSet();
    steps.forEach(step -> tasks.set(step.task()));
    steps.stream().filter(ScriptStep::spawns).forEach(step -> tasks.clear(step.argument(0)));
    return tasks;
  }

  /** How far one round can move a clock. */
  public Duration span() {
    return Duration.ofMillis(1 + steps.stream().mapToLong(ScriptStep::span).sum());
  }

  public long mostRounds() {
    return Math.min(MOST_ROUNDS, LIFETIME.dividedBy(span()));
  }

  public boolean has(Verb verb) {
    return steps.stream().anyMatch(step -> step.verb() == verb);
  }

  public int descriptorsNeeded() {
    return steps.stream().mapToInt(ScriptStep::descriptorsNeeded).max().orElse(0);
  }

  public boolean needsOnly(Collection<SchedulerFeature> features) {
    return steps.stream().allMatch(step -> features.contains(step.verb().feature()));
  }

  /** Whether its steps are libc calls, to be compared with the plain ones. */
  public boolean comparesCalls() {
    return steps.get(0).verb().feature() == SchedulerFeature.HOOKS;
  }

  /** The lines of a replay file that come before the steps. */
  public List<String> setting() {
    return rounds == 1 ? List.of() : List.of("rounds " + rounds);
  }

  boolean isValid() {
    List<Integer> spawned =
        steps.stream().filter(ScriptStep::spawns).map(s -> s.argument(0)).toList();
    return !steps.isEmpty()
        && steps.stream().allMatch(step -> step.objection().isEmpty())
        && spawned.stream().distinct().count() == spawned.size();
  }
}
