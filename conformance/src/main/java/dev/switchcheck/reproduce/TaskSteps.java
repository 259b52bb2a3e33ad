package dev.switchcheck.reproduce;

import dev.switchcheck.scheduler.script.SchedulerFeature;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;

/** The steps of a runtime script as C. An expression gives the step's result, or minus errno. */
final class TaskSteps {
  private static final List<String> EVENTS = List.of("POLLIN", "POLLOUT", "POLLIN | POLLOUT");

  private TaskSteps() {}

  /** Empty for a step that is taken before the tasks start. */
  static String expression(ScriptStep step) {
    List<String> words =
        IntStream.range(0, step.arguments().size())
            .mapToObj(i -> step.verb().slots().get(i).word(step.argument(i)))
            .toList();
    int first = words.isEmpty() ? 0 : step.argument(0);
    return switch (step.verb()) {
      case YIELD -> "sc_task_yield()";
      case SPAWN -> "sc_spawn(task_" + words.get(0) + ", NULL)";
      case SPAWN_SHARED ->
          "sc_spawn_shared(task_%s, NULL, %s)".formatted(words.get(0), words.get(1));
      case SPIN -> "spin()";
      case SLEEP -> "sc_sleep(" + first + ")";
      case WORK -> "work(" + first + ")";
      case SET_WALL_CLOCK -> "wall_shift += " + first;
      case INTERRUPT -> "signal_in(" + first + ")";
      case CROWD -> "run_crowd(" + first + ")";
      case EMPTY_RUN, NEW_THREAD, POLL_LACKING -> "";
      case SPAWN_LACKING -> "spawn_mistakes";
      case FORK_HEIR -> "go_on_in_child()";
      case FORK_SLEEPER -> "fork_sleeper()";
      case WAIT -> "sc_cond_wait(%s, %d)".formatted(words.get(0), step.timeout());
      case SIGNAL -> "sc_cond_signal(" + words.get(0) + ")";
      case BROADCAST -> "sc_cond_broadcast(" + words.get(0) + ")";
      case POLL ->
          "poll_ends(1, %s, (struct pollfd){0}, %d)".formatted(entry(step, 0), step.timeout());
      case POLL_TWO ->
          "poll_ends(2, %s, %s, %d)".formatted(entry(step, 0), entry(step, 1), step.timeout());
      case POLL_FILLERS, POLL_MANY ->
          "poll_fillers(entries, %d, %d)"
              .formatted(step.argument(words.size() - 3), step.timeout());
      case READ -> "read_end(%s, %d)".formatted(words.get(0), step.argument(1));
      case WRITE -> "write_end(%s, %d)".formatted(words.get(0), step.argument(1));
      case CLOSE, CLOSE_ANYWAY -> "close_end(" + words.get(0) + ")";
      case VFORK_CLOSE -> "close_in_vfork_child(fd[" + words.get(0) + "])";
      case HANG_UP -> "syscall(SYS_shutdown, fd[" + words.get(0) + "], SHUT_RDWR)";
      case REOPEN -> opening(first);
      case OPEN_AT ->
          step.argument(1) == 0
              ? "syscall(SYS_close, 0), " + opening(first)
              : "occupy_numbers(%d), %s, free_numbers()"
                  .formatted(step.argument(1), opening(first));
      default -> throw new IllegalArgumentException(step.toString());
    };
  }

  /** Whether its expression has a value. */
  static boolean hasResult(ScriptStep step) {
    return step.polls()
        || EnumSet.of(
                Verb.CROWD,
                Verb.SPAWN_LACKING,
                Verb.FORK_SLEEPER,
                Verb.WAIT,
                Verb.READ,
                Verb.WRITE,
                Verb.CLOSE,
                Verb.CLOSE_ANYWAY)
            .contains(step.verb())
        || step.verb().feature() == SchedulerFeature.HOOKS;
  }

  /** The statement that makes the entries of a poll with fillers. */
  static String fillers(ScriptStep step) {
    int count = step.arguments().size() - 3;
    return "entries = with_fillers(%d, %d, %s);"
        .formatted(
            step.argument(count),
            1 - step.argument(count + 1),
            step.verb() == Verb.POLL_MANY ? entry(step, 0) : "(struct pollfd){0}");
  }

  static String opening(int channel) {
    return "open_channel(" + Slot.END.word(2 * channel) + ")";
  }

  static String events(int choice) {
    return EVENTS.get(choice);
  }

  private static String entry(ScriptStep step, int entry) {
    return "(struct pollfd){fd[%s], %s}"
        .formatted(Slot.END.word(step.argument(2 * entry)), events(step.direction(entry)));
  }
}
