package dev.switchcheck.switching.schedule;

import java.util.ArrayList;
import java.util.List;

/** Writes a schedule as the lines that {@link ScheduleParser} reads. */
public final class ScheduleWriter {
  private ScheduleWriter() {}

  /** The lines that come before the steps: conditions and stacks that are not the usual ones. */
  public static List<String> setting(Schedule schedule) {
    RunConditions conditions = schedule.conditions();
    List<String> lines = new ArrayList<>();
    add(lines, "rounds ", conditions.rounds(), 1);
    add(lines, "copies ", conditions.lanes(), 1);
    add(lines, "page-size ", conditions.pageSize(), 0);
    add(lines, "failing-call ", conditions.failingCall(), 0);
    if (conditions.signals() == RunConditions.EVERY_INSTRUCTION) {
      lines.add("signals " + ScheduleParser.ALL_SIGNALS);
    } else {
      add(lines, "signals ", conditions.signals(), RunConditions.UNSTEPPED);
    }
    for (int coroutine : schedule.coroutines()) {
      StackSpec stack = schedule.stackOf(coroutine);
      List<String> words = new ArrayList<>();
      if (stack.size() != StackSpec.USUAL.size()) {
        words.add("size=" + stack.sizeWord());
      }
      add(words, "offset=", stack.offset(), 0);
      if (stack.isShared()) {
        words.add("shared=" + Actors.stackName(stack.shared()));
      }
      if (!words.isEmpty()) {
        lines.add("stack " + Actors.name(coroutine) + " " + String.join(" ", words));
      }
    }
    return lines;
  }

  /** For example: A yields frame=512 depth=3. */
  public static String line(Move move) {
    Step step = move.step();
    List<String> words = new ArrayList<>(List.of(move.words()));
    add(words, "frame=", step.frame(), Step.SMALLEST_FRAME);
    add(words, "depth=", step.depth(), 1);
    add(words, "fp=", step.fp(), 0);
    if (step.site() != Site.PLAIN) {
      words.add("in=" + step.site());
    }
    return String.join(" ", words);
  }

  private static void add(List<String> words, String name, int value, int usual) {
    if (value != usual) {
      words.add(name + value);
    }
  }
}
