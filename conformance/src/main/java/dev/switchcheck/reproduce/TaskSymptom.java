package dev.switchcheck.reproduce;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.scheduler.rules.Event;
import dev.switchcheck.scheduler.rules.Expectation;
import dev.switchcheck.scheduler.rules.LeakRule;
import dev.switchcheck.scheduler.rules.Trace;
import dev.switchcheck.scheduler.rules.TraceJudge;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Verb;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/**
 * How a program in real time tells whether a runtime's fault is there.
 *
 * @param slackMs how late a task may be
 */
record TaskSymptom(Trace trace, TraceJudge.TraceFinding finding, long slackMs) {
  static final String FAIL = "_exit(FAULT);";

  /** The event that broke the rule; for a death, the last before it. */
  Optional<Event> event() {
    return events().stream().reduce((earlier, later) -> later);
  }

  List<Event> events() {
    return trace.events().subList(0, finding.seen());
  }

  private boolean showedAt(Event.Kind kind) {
    return !finding.isDeath() && event().filter(event -> event.kind() == kind).isPresent();
  }

  boolean isLeak() {
    return showedAt(Event.Kind.RUN_RETURNED)
        && trace.script().rounds() == LeakRule.ROUNDS
        && finding.expectation().isEmpty();
  }

  private boolean isHang() {
    return finding.isDeath() && trace.ending().kind() == Ending.Reason.HUNG;
  }

  /** What should have happened and did not. A hang is the last call's not returning. */
  Optional<Expectation> missed() {
    if (isHang()) {
      return Event.lastCall(events())
          .map(
              call ->
                  new Expectation(
                      call.task(),
                      call.step(),
                      call.time()
                          + plainWaitMs(call.step()) * Event.MS
                          + Math.max(0, trace.script().steps().get(call.step()).timeout())
                              * Event.MS,
                      0));
    }
    return finding.expectation().filter(expected -> expected.due() != Expectation.NOT_LATE);
  }

  long plainWaitMs(int step) {
    return trace.events().stream()
        .filter(event -> event.kind() == Event.Kind.PLAIN_WAITS && event.step() == step)
        .mapToLong(Event::value)
        .sum();
  }

  /** Whether the fault is in what this step returned, or in how soon. */
  boolean isWrongReturnOf(int step) {
    return showedAt(Event.Kind.RETURNED)
        && event().orElseThrow().step() == step
        && missed().isEmpty();
  }

  /** Whether another task should have gone on before this step returned. */
  boolean isOverdueAfter(int step) {
    return showedAt(Event.Kind.RETURNED)
        && event().orElseThrow().step() == step
        && missed().filter(expected -> expected.step() != step).isPresent();
  }

  /**
   * The condition, on {@code result} and {@code began}, under which the step returned as it wrongly
   * did.
   */
  String wrongReturn() {
    Event event = event().orElseThrow();
    ScriptStep step = trace.script().steps().get(event.step());
    List<String> terms = new ArrayList<>();
    if (EnumSet.of(Verb.CROWD, Verb.SPAWN_LACKING).contains(step.verb())) {
      terms.add("result != 0");
    } else if (step.verb() == Verb.READ && event.detail() < event.value()) {
      terms.add("result == WRONG_BYTES");
    } else if (TaskSteps.hasResult(step)) {
      terms.add("result == " + (event.error() == 0 ? event.value() : -event.error()));
    }
    if ((step.polls() || step.verb() == Verb.CALL_POLL) && event.value() > 0) {
      terms.add("revents == 0x%x".formatted(event.detail()));
    } else if (finding.expectation().isEmpty() && plainCallAgrees(event)) {
      throw Unshowable.needsHarness();
    }
    finding
        .expectation()
        .ifPresent(
            expected -> terms.add("milliseconds() - began < " + expected.leastWait() / Event.MS));
    return String.join(" && ", terms);
  }

  private boolean plainCallAgrees(Event hooked) {
    return trace.events().stream()
        .anyMatch(
            plain ->
                plain.kind() == Event.Kind.PLAIN_RETURNED
                    && plain.step() == hooked.step()
                    && plain.value() == hooked.value()
                    && plain.error() == hooked.error());
  }

  /** How long the program runs at most. */
  long limitMs() {
    long seen = event().map(Event::time).orElse(0L);
    // No library can be on time while a task works.
    long worked =
        events().stream()
            .filter(event -> event.kind() == Event.Kind.IDLE)
            .mapToLong(Event::detail)
            .max()
            .orElse(0);
    if (missed().isPresent()
        && !showedAt(Event.Kind.RUN_RETURNED)
        && !isOverdueAfter(event().orElseThrow().step())) {
      return Math.max(missed().get().due(), worked) / Event.MS + slackMs;
    }
    return (seen + seen / 8) / Event.MS * trace.script().rounds() + 5 * slackMs;
  }

  /** What follows when sc_run returns. */
  String afterRun() {
    if (isLeak()) {
      return "check_growth(round, %d, %s);"
          .formatted(
              LeakRule.ROUNDS,
              finding.headline().contains("descriptor") ? "open_descriptors()" : "HEAP_BYTES");
    }
    return missed().isPresent() && trace.script().rounds() == 1 ? FAIL : "";
  }

  Program.Conditions verdict() {
    String exited = Program.Conditions.EXITED_WITH_FAULT;
    if (missed().isPresent()) {
      return new Program.Conditions(
          exited + " || (" + Program.Conditions.TIMED_OUT + ")",
          Program.Conditions.EXITED_WITHOUT,
          false);
    }
    if (isLeak()) {
      return new Program.Conditions(exited, Program.Conditions.EXITED_WITHOUT, true);
    }
    if (!finding.isDeath() && !showedAt(Event.Kind.RETURNED)) {
      throw Unshowable.needsHarness();
    }
    // In a correct library the step may well wait for ever.
    return new Program.Conditions(
        finding.isDeath() ? Program.Conditions.ofDeath(trace.ending()).shown() : exited,
        Program.Conditions.EXITED_WITHOUT + " || (" + Program.Conditions.TIMED_OUT + ")",
        false);
  }

  /** The step before which the program begins to watch; START for before the tasks. */
  int firstWatched() {
    if (missed().isPresent()) {
      return missed().get().step();
    }
    return showedAt(Event.Kind.RETURNED) ? event().orElseThrow().step() : Expectation.START;
  }
}
