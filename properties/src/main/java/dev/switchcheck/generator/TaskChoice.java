package dev.switchcheck.generator;

import static dev.switchcheck.generator.Uniform.among;
import static dev.switchcheck.generator.Uniform.below;
import static dev.switchcheck.generator.Uniform.listOf;
import static dev.switchcheck.generator.Uniform.onceIn;

import dev.switchcheck.scheduler.ScriptMix;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Theme;
import dev.switchcheck.scheduler.script.Verb;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * What becomes a step of a script. A verb uses only some of the values.
 *
 * @param task taken modulo the number of tasks
 * @param milliseconds of a sleep or a time-out
 * @param seconds by which to move the wall clock
 * @param second whether to use the second condition variable or shared stack
 * @param variant 0 to 5; chooses between the forms of a step, such as with or without a time-out
 */
record TaskChoice(
    Verb verb,
    int task,
    List<EndChoice> ends,
    int milliseconds,
    int bytes,
    int seconds,
    boolean second,
    int variant) {
  private static final List<Integer> SHORT_MS = List.of(1, 1, 2, 5, 5, 10, 20);
  private static final List<Integer> USUAL_MS = List.of(1, 5, 5, 10, 300, 300, 1000, 5000);

  /** Few values, so that signals and time-outs come at the same time. */
  private static final List<Integer> COLLIDING_MS = List.of(5, 5, 5, 10, 5000);

  /** Around the sizes of timer wheels, and where 32 bits of microseconds run out. */
  private static final List<Integer> EDGE_MS =
      List.of(
          0,
          0,
          1,
          64,
          256,
          1000,
          4096,
          40_000,
          60_000,
          65_536,
          262_144,
          2_147_484,
          3_600_000,
          4_294_968,
          16_777_216,
          86_400_000);

  private static final List<Integer> SIZES = List.of(1, 1, 10, 100, 1000, 4096, 5000, 20_000);
  private static final List<Integer> SHIFTS = List.of(2, -2, 3600, -3600, 86_400, -86_400);

  /** One end of one of the script's channels, and the events to poll a socket for. */
  record EndChoice(int channel, int side, int events) {}

  /**
   * What holds for a whole script.
   *
   * @param owner decides which task waits for which end
   * @param endless whether some waits have no time-out
   */
  record ScriptShape(int tasks, List<Integer> channels, int owner, boolean endless) {}

  static Arbitrary<Script> scripts(ScriptMix mix, int length) {
    Arbitrary<Integer> tasks =
        Combinators.combine(below(12), onceIn(8)).as((more, many) -> 2 + (many ? more : more % 4));
    Arbitrary<ScriptShape> shape =
        Combinators.combine(tasks, listOf(below(Slot.CHANNEL.choices()), 2), below(12), onceIn(4))
            .as(ScriptShape::new);
    Arbitrary<EndChoice> end =
        Combinators.combine(below(2), below(2), among(List.of(0, 0, 0, 1, 2))).as(EndChoice::new);
    Arbitrary<TaskChoice> choice =
        Combinators.combine(
                among(verbs(mix)),
                below(64),
                end.list().ofSize(2),
                milliseconds(mix.theme()),
                among(SIZES),
                among(SHIFTS),
                onceIn(4),
                below(6))
            .as(TaskChoice::new);
    return Combinators.combine(shape, listOf(choice, length))
        .as((whole, choices) -> TaskScriptBuilder.build(mix.theme(), whole, choices));
  }

  private static Arbitrary<Integer> milliseconds(Theme theme) {
    return switch (theme) {
      case TASKS -> among(SHORT_MS);
      case FAIRNESS -> among(Stream.concat(SHORT_MS.stream(), USUAL_MS.stream()).toList());
      case CONDITIONS -> among(COLLIDING_MS);
      case TIMEOUTS ->
          Combinators.combine(among(EDGE_MS), among(List.of(0, 0, 0, 0, 1, -1)))
              .as((edge, off) -> Math.max(0, edge + off));
      default -> among(USUAL_MS);
    };
  }

  /** A verb that is listed twice is twice as likely. */
  private static List<Verb> verbs(ScriptMix mix) {
    String verbs =
        switch (mix.theme()) {
          case TASKS -> "YIELD YIELD YIELD SPAWN SPAWN SLEEP";
          case FAIRNESS -> "SPIN SPIN YIELD YIELD SPAWN SLEEP SLEEP WAIT SIGNAL POLL WRITE";
          case TIMEOUTS -> "SLEEP SLEEP SLEEP SLEEP YIELD WAIT WAIT SIGNAL POLL";
          case WALL_CLOCK -> "SLEEP SLEEP SLEEP SET_WALL_CLOCK SET_WALL_CLOCK WAIT POLL";
          case BUSY -> "SLEEP SLEEP SLEEP WORK WORK YIELD WAIT POLL";
          case CONDITIONS ->
              "WAIT WAIT WAIT WAIT WAIT SIGNAL SIGNAL SIGNAL BROADCAST SLEEP SLEEP YIELD";
          case POLL -> "POLL POLL POLL POLL_TWO POLL_TWO WRITE WRITE READ SLEEP SLEEP YIELD CLOSE";
          case STREAMS -> "READ READ READ READ READ WRITE WRITE WRITE WRITE SLEEP YIELD CLOSE";
          case WAITERS -> "POLL POLL POLL POLL_TWO READ READ WRITE WRITE WRITE SLEEP YIELD CLOSE";
          case CLOSE ->
              "POLL POLL POLL READ READ WRITE WRITE SLEEP YIELD CLOSE_ANYWAY REOPEN REOPEN";
          case SIGNALS -> "INTERRUPT INTERRUPT INTERRUPT SLEEP SLEEP SLEEP WAIT SIGNAL POLL WRITE";
          case SHARED_STACKS -> "YIELD SLEEP WAIT SIGNAL BROADCAST POLL POLL_TWO READ WRITE WRITE";
          case HOOKS,
              CONNECT,
              EXTREMES,
              HIGH_NUMBERS,
              LEAKS,
              TIMED_CALLS,
              THREADS,
              FORK,
              SHORTAGES ->
              throw new IllegalArgumentException(mix.theme() + " has no random tasks");
        };
    return Stream.of(verbs.split(" "))
        .map(Verb::valueOf)
        .filter(verb -> mix.features().contains(verb.feature()))
        .toList();
  }
}
