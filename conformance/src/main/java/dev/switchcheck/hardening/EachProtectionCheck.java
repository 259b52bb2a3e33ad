package dev.switchcheck.hardening;

import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.search.Driver;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.target.Hardening.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Repeats another check under each protection that changes how a function returns.
 *
 * @param plainCheck the id of that check, which reports any fault that needs no protection
 */
public record EachProtectionCheck(String plainCheck, ScheduleCheck schedules)
    implements CaseCheck<Schedule> {
  @Override
  public Driver<Schedule> open(CheckContext context) {
    return protections(context).get(0).open(context);
  }

  @Override
  public Schedule parse(ReplayFile file) {
    return schedules.parse(file);
  }

  @Override
  public Outcome run(CheckContext context) {
    Outcome outcome = underEach(context, check -> check.run(context));
    if (outcome instanceof Outcome.Broken broken
        && broken.specificity() == Specificity.EXACT
        && schedules.run(context) instanceof Outcome.Broken) {
      throw NotRun.skipped(FaultId.reportedBy(plainCheck));
    }
    return outcome;
  }

  @Override
  public Outcome replay(CheckContext context, ReplayFile file, Consumer<String> trace) {
    List<String> lines = new ArrayList<>();
    Outcome outcome =
        underEach(
            context,
            check -> {
              check.usable(context);
              lines.clear();
              return check.replay(context, file, lines::add);
            });
    lines.forEach(trace);
    return outcome;
  }

  /** The first breach, or else a pass that names the protections which could not be tried. */
  private Outcome underEach(CheckContext context, Function<ProtectionCheck, Outcome> attempt) {
    List<NotRun> leftOut = new ArrayList<>();
    Outcome.Held soFar = Outcome.Held.UNTRIED;
    for (ProtectionCheck check : protections(context)) {
      try {
        Outcome outcome = attempt.apply(check);
        if (outcome instanceof Outcome.Broken broken) {
          return broken.withLine("with " + check.feature() + " on");
        }
        soFar = soFar.and((Outcome.Held) outcome);
      } catch (NotRun e) {
        leftOut.add(e);
        soFar = soFar.remarking("left out " + check.feature() + ": " + e.reason());
      }
    }
    if (soFar.tries() == 0) {
      throw leftOut.get(0);
    }
    return soFar;
  }

  private List<ProtectionCheck> protections(CheckContext context) {
    List<ProtectionCheck> all =
        Stream.of(Feature.PAC, Feature.GCS, Feature.CET)
            .filter(context.cell().arch().hardening().features()::contains)
            .map(feature -> new ProtectionCheck(feature, schedules))
            .toList();
    if (all.isEmpty()) {
      throw NotRun.unsupported(context.cell().arch() + " has no protection of return addresses");
    }
    return all;
  }
}
