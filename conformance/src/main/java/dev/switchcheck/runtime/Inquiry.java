package dev.switchcheck.runtime;

import dev.switchcheck.check.Outcome;
import dev.switchcheck.report.Moment;
import dev.switchcheck.report.Result;
import dev.switchcheck.runtime.Session.Attempt;
import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.runtime.program.Reductions;
import dev.switchcheck.runtime.program.Slot;
import dev.switchcheck.runtime.program.Step;
import dev.switchcheck.supervisor.Ending;
import dev.switchcheck.supervisor.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Confirms a failure in fresh processes, shrinks it and words it. */
record Inquiry(Session session) {
  /** Counts runs, not time, so that a seed repeats. */
  private static final int BUDGET = 300;

  private static final int COST_OF_A_HANG = 30;
  private static final int ROUNDS_PER_COST = 20;
  private static final Duration IMPATIENCE = Duration.ofMillis(100);
  private static final int LAST_EVENTS = 8;

  /** {@code earlier} programs had run in the process of the first failure. */
  Outcome.Broken report(Attempt first, int tries, int earlier) {
    Optional<Attempt> confirmed =
        earlier == 0 ? Optional.of(first) : confirm(first.program(), earlier);
    if (confirmed.isPresent()) {
      return explain(shrink(confirmed.get()), tries, first.program().steps().size());
    }
    String caveat =
        "\nseen after %d other programs in the same process, and not without them; the same --seed repeats it"
            .formatted(earlier);
    return new Outcome.Broken(tries, message(first) + caveat, specificity(first), Optional.empty());
  }

  Attempt afresh(Program program) {
    return session.attempt(program, true, Supervisor.PATIENCE);
  }

  /** A fault that needs a used table or an advanced clock shows when the program is repeated. */
  private Optional<Attempt> confirm(Program program, int earlier) {
    return Optional.of(
            afresh(program.withRounds((int) Math.min(10L * earlier, program.mostRounds()))))
        .filter(Attempt::failed);
  }

  private Attempt shrink(Attempt confirmed) {
    Set<Program> tried = new HashSet<>();
    Attempt best = confirmed;
    Iterator<Program> candidates = new Reductions(best.program()).all().iterator();
    for (int budget = BUDGET; budget > 0 && candidates.hasNext(); ) {
      Program candidate = candidates.next();
      if (tried.add(candidate)) {
        Attempt attempt = session.attempt(candidate, true, IMPATIENCE);
        budget -=
            1 + attempt.program().rounds() / ROUNDS_PER_COST + (hung(attempt) ? COST_OF_A_HANG : 0);
        if (attempt.failed()
            && isDeath(attempt) == isDeath(confirmed)
            && hung(attempt) == hung(confirmed)) {
          best = attempt;
          candidates = new Reductions(best.program()).all().iterator();
        }
      }
    }
    // Candidates were given little time, so the one that is reported must fail with the usual.
    Attempt last = afresh(new Reductions(best.program()).tidied());
    return last.failed() ? last : confirmed;
  }

  private static boolean hung(Attempt attempt) {
    return attempt.trace().ending().kind() == Ending.Kind.HUNG;
  }

  private static boolean isDeath(Attempt attempt) {
    return attempt.finding().orElseThrow().isDeath();
  }

  private static int specificity(Attempt attempt) {
    return isDeath(attempt) ? Result.LIKELY : Result.EXACT;
  }

  Outcome.Broken explain(Attempt attempt, int tries, int shrunkFrom) {
    Program program = attempt.program();
    List<Moment> steps = program.steps().stream().map(Inquiry::moment).toList();
    return new Outcome.Broken(
        tries,
        message(attempt),
        specificity(attempt),
        Optional.of(new Outcome.Counterexample(shrunkFrom, program.setting(), steps)));
  }

  private static Moment moment(Step step) {
    String task = Slot.TASK.word(step.task());
    return new Moment(step.toString(), task, task, Map.of());
  }

  private String message(Attempt attempt) {
    Judge.Finding finding = attempt.finding().orElseThrow();
    List<String> lines = new ArrayList<>(List.of(finding.headline()));
    if (finding.isDeath()) {
      Ending ending = attempt.trace().ending();
      lines.addAll(session.symbols().describeFrames(ending.frames()));
      lines.addAll(ending.lastWords());
    }
    List<String> timeline = new Timeline(attempt.trace()).lines(finding.seen());
    lines.addAll(timeline.subList(Math.max(0, timeline.size() - LAST_EVENTS), timeline.size()));
    return String.join("\n", lines);
  }
}
