package dev.switchcheck.report;

import dev.switchcheck.check.StepView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A schedule laid out for drawing: time runs down, with a lane for each actor and shared stack. */
record ScheduleDiagram(
    int width,
    int height,
    String earlier,
    List<Lane> lanes,
    List<Lane> stacks,
    List<StepRow> rows) {
  private static final int MOST_STEPS = 40;
  private static final int MOST_LANES = 9;
  private static final int ROW_HEIGHT = 30;
  private static final int TOP = 36;
  private static final int CHARACTER_WIDTH = 8;
  private static final int MARGIN = 64;
  private static final int ARROW_GAP = 3;

  /** A name, centred on {@code x}. */
  record Lane(String name, int x) {}

  /** One step, in which control goes from the lane at {@code from} to the one at {@code to}. */
  record StepRow(
      int number, String words, int y, int from, int to, boolean fails, List<Lane> occupants) {
    boolean switches() {
      return from != to;
    }

    int direction() {
      return Integer.signum(to - from);
    }

    int tip() {
      return to - direction() * ARROW_GAP;
    }
  }

  /** Of a long or wide schedule only the end is drawn, so that the failing step is in view. */
  static ScheduleDiagram of(List<StepView> schedule) {
    int first = Math.max(0, schedule.size() - MOST_STEPS);
    while (actors(schedule.subList(first, schedule.size())).size() > MOST_LANES) {
      first++;
    }
    List<StepView> shown = schedule.subList(first, schedule.size());
    List<String> actors = actors(shown);
    List<String> stacks =
        shown.stream()
            .flatMap(step -> step.occupants().keySet().stream())
            .distinct()
            .sorted()
            .toList();
    int pitch = Math.max(MARGIN, widest(actors.stream()) + 2 * CHARACTER_WIDTH);
    int left = MARGIN + widest(shown.stream().map(StepView::words)) + pitch / 2;
    IntUnaryOperator x = lane -> left + lane * pitch;
    List<Lane> stackLanes = lanes(stacks, lane -> x.applyAsInt(actors.size() + lane));
    List<StepRow> rows = new ArrayList<>();
    for (StepView step : shown) {
      rows.add(
          new StepRow(
              first + rows.size() + 1,
              step.words(),
              TOP + rows.size() * ROW_HEIGHT,
              x.applyAsInt(actors.indexOf(step.actor())),
              x.applyAsInt(actors.indexOf(step.next())),
              rows.size() + 1 == shown.size(),
              stackLanes.stream()
                  .map(
                      stack -> new Lane(step.occupants().getOrDefault(stack.name(), ""), stack.x()))
                  .toList()));
    }
    return new ScheduleDiagram(
        x.applyAsInt(actors.size() + stacks.size()) + MARGIN,
        TOP + rows.size() * ROW_HEIGHT,
        first == 0 ? "" : "after " + Text.count(first, "step"),
        lanes(actors, x),
        stackLanes,
        rows);
  }

  private static List<String> actors(List<StepView> steps) {
    return steps.stream().flatMap(step -> Stream.of(step.actor(), step.next())).distinct().toList();
  }

  private static int widest(Stream<String> texts) {
    return CHARACTER_WIDTH * texts.mapToInt(String::length).max().orElse(0);
  }

  private static List<Lane> lanes(List<String> names, IntUnaryOperator x) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Lane(names.get(i), x.applyAsInt(i)))
        .toList();
  }
}
