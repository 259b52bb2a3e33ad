package dev.switchcheck.hardening;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.search.Driver;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Hardening;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs schedules under a protection, once a deliberate violation has shown that it is in force. */
public record ProtectionCheck(Hardening.Feature feature, ScheduleCheck schedules)
    implements CaseCheck<Schedule> {
  /** The exit statuses of control.c. */
  private static final int VIOLATION_TRAPPED = 42;

  private static final int VIOLATION_IGNORED = 43;

  /** Each process has new keys, under which one wrong signature in 128 happens to be right. */
  private static final int REPLAYS_UNDER_PAC = 4;

  private static final String GCS_NEEDS =
      ". It needs QEMU 10.2 or later, which the manifest's qemu key can name";

  @Override
  public Driver<Schedule> open(CheckContext context) {
    return enforced(context).open(context);
  }

  @Override
  public Schedule parse(ReplayFile file) {
    return schedules.parse(file);
  }

  @Override
  public Outcome run(CheckContext context) {
    if (feature != Hardening.Feature.BTI) {
      return usable(context).run(context);
    }
    Outcome outcome;
    try {
      outcome = enforced(context).run(context);
    } catch (NotRun e) {
      // The objects can be read even where the CPU enforces nothing.
      return (e.isSkipped() ? BranchTargets.missingPads(context) : Optional.<Outcome>empty())
          .orElseThrow(() -> e);
    }
    if (outcome instanceof Outcome.Held) {
      outcome = BranchTargets.missingPads(context).orElse(outcome);
    }
    if (outcome instanceof Outcome.Held) {
      BranchTargets.requireGuardedLibc(context);
    }
    return outcome;
  }

  @Override
  public Outcome replay(CheckContext context, ReplayFile file, Consumer<String> trace) {
    ScheduleCheck enforced = enforced(context);
    List<String> lines = new ArrayList<>();
    Outcome outcome;
    int attempts = feature == Hardening.Feature.PAC ? REPLAYS_UNDER_PAC : 1;
    do {
      lines.clear();
      outcome = enforced.replay(context, file, lines::add);
    } while (outcome instanceof Outcome.Held && --attempts > 0);
    lines.forEach(trace);
    return outcome;
  }

  private ScheduleCheck enforced(CheckContext context) {
    Architecture arch = context.cell().arch();
    if (!arch.hardening().features().contains(feature)) {
      throw NotRun.unsupported(arch + " has no " + feature);
    }
    Variant variant = variant(context.cell());
    Executable executable = context.build(variant);
    Completed control =
        executable
            .runner()
            .run(Shell.join(executable.command()) + " --control", Duration.ofMinutes(1));
    return switch (control.status()) {
      case VIOLATION_TRAPPED -> schedules.built(variant);
      case VIOLATION_IGNORED ->
          throw NotRun.skipped(
              "this CPU or emulator does not enforce "
                  + feature
                  + ": a deliberate violation did not trap"
                  + (feature == Hardening.Feature.GCS ? GCS_NEEDS : ""));
      default ->
          throw new Problem(
              "the control for %s ended with status %d:\n%s"
                  .formatted(feature, control.status(), control.output()));
    };
  }

  /** The loader turns no shadow stack on for a switch that does not claim to support one. */
  ScheduleCheck usable(CheckContext context) {
    ScheduleCheck enforced = enforced(context);
    if (feature.isShadowStack() && !claimsShadowStack(context)) {
      try (Driver<Schedule> driver = enforced.open(context)) {
        if (driver.fixedCases().stream().anyMatch(each -> driver.runAlone(each).failed())) {
          throw NotRun.unsupported(
              "the switch does not run with a shadow stack, and does not claim to");
        }
      }
    }
    return enforced;
  }

  private static boolean claimsShadowStack(CheckContext context) {
    int claim = context.cell().arch().hardening().notes().orElseThrow().shadowStackClaim();
    return SubjectBinaries.of(context).switchClaims(context, claim);
  }

  private Variant variant(Cell cell) {
    Variant controlled =
        Variant.PLAIN.withCompanions(
            "hardening/control.c",
            "hardening/arch/%s/%s.c"
                .formatted(cell.arch(), feature.name().toLowerCase(Locale.ROOT)));
    if (feature == Hardening.Feature.CET) {
      controlled =
          controlled.withCompanions(
              "hardening/arch/x86_64/decoder.c", "hardening/arch/x86_64/shadow_memory.c");
    }
    if (!feature.isShadowStack()) {
      return controlled.withCommonFlags(
          List.of(cell.arch().hardening().notes().orElseThrow().flag()));
    }
    // Clang's link-time optimiser refuses objects that differ in their branch protection.
    List<String> flags = SubjectBinaries.hardenedFlags(cell);
    return cell.opt().optimisesAtLinkTime()
        ? controlled.withCommonFlags(flags)
        : controlled.withSubjectFlags(flags);
  }
}
