package dev.switchcheck.catalog;

import dev.switchcheck.switching.SharedStackCases;
import dev.switchcheck.switching.schedule.Abilities;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleParser;
import dev.switchcheck.switching.schedule.Site;
import dev.switchcheck.switching.schedule.StackSpec;
import dev.switchcheck.switching.schedule.Step;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fixed schedules at the boundaries. Short ones come first, to fail with least shrinking. */
final class FixedCases {
  private static final String ROUND_TRIP =
      "root resumes A / A yields / root resumes A / A finishes";
  private static final int MEGABYTE = 1 << 20;
  private static final int TURNS = 260;
  private static final int MANY = 300;

  /** Every kind of switch, once. */
  static final List<Schedule> PRIVATE_PATHS =
      parse(
          ROUND_TRIP,
          "root resumes A / A resumes B / B yields / A resumes B / B finishes / A yields",
          "root resumes A / A transfers to B / B transfers to A / A yields");

  static final List<Schedule> ALL_PATHS =
      Stream.concat(PRIVATE_PATHS.stream(), SharedStackCases.PATHS.stream()).toList();

  /** The agent forks when the root first runs again. A then waits with frames that will change. */
  static final List<Schedule> FORKED =
      parse(
          "root resumes A / A yields / root resumes A / A yields frame=512 / root resumes A",
          "stack A shared=S1 / root resumes A / A yields / root resumes A / A yields frame=512 / root resumes A");

  /** Sizes on both sides of a page, and of an alignment; the context bases are odd too. */
  static final List<StackSpec> EDGE_STACKS =
      List.of(
          StackSpec.USUAL,
          StackSpec.sized(StackSpec.SMALLEST),
          StackSpec.sized(StackSpec.SMALLEST + 8),
          new StackSpec(StackSpec.SMALLEST, 8, StackSpec.PRIVATE),
          new StackSpec(StackSpec.SMALLEST + 1, 1, StackSpec.PRIVATE),
          new StackSpec(20 * 1024 - 1, 63, StackSpec.PRIVATE),
          StackSpec.sized(MEGABYTE));

  private FixedCases() {}

  static List<Schedule> parse(String... schedules) {
    return Stream.of(schedules).map(ScheduleParser::parse).toList();
  }

  static List<Schedule> roundTrips() {
    return onEdgeStacks(ROUND_TRIP, false);
  }

  /** The schedule once for each edge stack, with all of its coroutines on such a stack. */
  static List<Schedule> onEdgeStacks(String text, boolean shared) {
    Schedule schedule = ScheduleParser.parse(text);
    return EDGE_STACKS.stream()
        .map(
            edge -> schedule.withAllStacks(any -> shared ? StackSpec.shared(0, edge.size()) : edge))
        .distinct()
        .toList();
  }

  /** A coroutine does something on a fresh stack, one beside it, and one that may be reused. */
  static List<Schedule> freshAndReused(Operation probe, boolean shared) {
    return onEdgeStacks(
        "root resumes A / A %1$s / A yields / root resumes B / B %1$s / B yields / root resumes A / A finishes / root destroys A / root resumes C / C %1$s"
            .formatted(probe.verb()),
        shared);
  }

  /** A pool has a stack to offer that is a little, or much, too small. */
  static List<Schedule> poolTooSmall() {
    String text =
        "stack B size=%d / root creates A / root destroys A / root resumes B / B fills its stack";
    return IntStream.of(4096, 16 * 1024, MEGABYTE)
        .mapToObj(more -> ScheduleParser.parse(text.formatted(StackSpec.USUAL.size() + more)))
        .toList();
  }

  /**
   * Sizes that a library must round up, that need over 31 or 32 bits, and that wrap when rounded.
   */
  static List<Schedule> extremeSizes() {
    Stream<String> tiny =
        Stream.of("0", "1", "100", "4096").map(size -> "size=" + size + " / root creates A");
    Stream<String> huge =
        Stream.of("2147500032", "4295032832", "SIZE_MAX-65535", "SIZE_MAX-64", "SIZE_MAX")
            .map(size -> "size=" + size + " / root resumes A / A fills its stack");
    return Stream.concat(tiny, huge)
        .flatMap(rest -> Stream.of("stack A " + rest, "stack A shared=S1 " + rest))
        .map(ScheduleParser::parse)
        .toList();
  }

  /** The schedules once for each kind of caller, with every switch made from that kind. */
  static List<Schedule> fromEachCaller(List<Schedule> schedules) {
    return Stream.of(Site.PLAIN, Site.VECTORS, Site.ARRAY)
        .flatMap(
            site ->
                schedules.stream()
                    .map(
                        schedule ->
                            schedule.withSteps(
                                schedule.steps().stream()
                                    .map(step -> step.withSite(site))
                                    .toList())))
        .toList();
  }

  static List<Schedule> onAnyStack(Operation probe) {
    return Stream.of(false, true)
        .flatMap(shared -> freshAndReused(probe, shared).stream())
        .toList();
  }

  static List<Schedule> under(List<Schedule> schedules, RunConditions... conditions) {
    return Stream.of(conditions)
        .flatMap(each -> schedules.stream().map(schedule -> schedule.under(each)))
        .toList();
  }

  static List<Schedule> withLargePages(Operation probe) {
    return under(
        onAnyStack(probe),
        RunConditions.ORDINARY.withPageSize(16 * 1024),
        RunConditions.ORDINARY.withPageSize(64 * 1024));
  }

  static List<Schedule> stepped(int signals) {
    return under(ALL_PATHS, RunConditions.ORDINARY.withSignals(signals));
  }

  /** Nearly a megabyte is live while another coroutine runs. */
  static List<Schedule> hugeFrames(boolean shared) {
    Schedule schedule =
        ScheduleParser.parse(
            "stack A size=1048576 / root resumes A / A yields frame=1000000 / root resumes B / B yields / root resumes A");
    return List.of(
        schedule.withAllStacks(
            any -> shared ? StackSpec.shared(0, MEGABYTE) : StackSpec.sized(MEGABYTE)));
  }

  /** Two coroutines take more turns than a byte can count. */
  static List<Schedule> longLives(boolean shared) {
    String turns = "root resumes A / A yields / root resumes B / B yields / ".repeat(TURNS);
    return List.of(
        ScheduleParser.parse(turns + "root resumes A")
            .withAllStacks(usual -> shared ? StackSpec.shared(0, usual.size()) : usual));
  }

  /** A chain as deep as the subject allows, which then unwinds. */
  static List<Schedule> deepestChain(Abilities abilities) {
    Stream<Step> down = coroutines(abilities.nesting()).map(id -> Step.of(Operation.RESUME, id));
    Stream<Step> up = Collections.nCopies(abilities.nesting(), Step.of(Operation.FINISH)).stream();
    return List.of(
        Schedule.of(Stream.concat(down, up).toArray(Step[]::new))
            .withAllStacks(any -> StackSpec.sized(StackSpec.SMALLEST)));
  }

  /** Many coroutines, all suspended at once, and then all finished. */
  static List<Schedule> manySuspended() {
    Stream<Step> steps =
        Stream.of(Operation.YIELD, Operation.FINISH)
            .flatMap(
                back ->
                    coroutines(MANY)
                        .flatMap(id -> Stream.of(Step.of(Operation.RESUME, id), Step.of(back))));
    return List.of(
        Schedule.of(steps.toArray(Step[]::new))
            .withAllStacks(any -> StackSpec.sized(StackSpec.SMALLEST)));
  }

  private static Stream<Integer> coroutines(int count) {
    return IntStream.range(0, count).mapToObj(i -> Actors.FIRST_COROUTINE + i);
  }
}
