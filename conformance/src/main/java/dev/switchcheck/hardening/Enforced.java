package dev.switchcheck.hardening;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Hardening;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.check.Testbed;
import dev.switchcheck.check.Trials;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.Shell;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs schedules under a protection, once a deliberate violation has shown that it is in force. */
public record Enforced(Hardening.Feature feature, Trials trials) implements Procedure {
  /** The exit statuses of control.c. */
  private static final int VIOLATION_TRAPPED = 42;

  private static final int VIOLATION_IGNORED = 43;

  /** Each process has new keys, under which one wrong signature in 128 happens to be right. */
  private static final int REPLAYS_UNDER_PAC = 4;

  @Override
  public Outcome run(Testbed testbed) {
    return ifInForce(testbed, built -> built.run(testbed));
  }

  @Override
  public Outcome replay(Testbed testbed, ReplayFile file, Consumer<String> trace) {
    return ifInForce(
        testbed,
        built -> {
          List<String> lines = new ArrayList<>();
          Outcome outcome;
          int attempts = feature == Hardening.Feature.PAC ? REPLAYS_UNDER_PAC : 1;
          do {
            lines.clear();
            outcome = built.replay(testbed, file, lines::add);
          } while (outcome instanceof Outcome.Held && --attempts > 0);
          lines.forEach(trace);
          return outcome;
        });
  }

  @Override
  public Optional<Trials> trialsOn(Architecture arch) {
    return arch.hardening().features().contains(feature)
        ? Optional.of(trials.built(variant(arch)))
        : Optional.empty();
  }

  private Outcome ifInForce(Testbed testbed, Function<Trials, Outcome> action) {
    Architecture arch = testbed.cell().arch();
    if (!arch.hardening().features().contains(feature)) {
      return new Outcome.Unsupported(arch + " has no " + feature);
    }
    Variant variant = variant(arch);
    Executable executable = testbed.build(variant);
    Completed control =
        executable
            .runner()
            .run(Shell.join(executable.command()) + " --control", Duration.ofMinutes(1));
    return switch (control.status()) {
      case VIOLATION_TRAPPED -> action.apply(trials.built(variant));
      case VIOLATION_IGNORED ->
          new Outcome.Skipped(
              "this CPU or emulator does not enforce "
                  + feature
                  + ": a deliberate violation went unpunished");
      default ->
          throw new Problem(
              "the control for %s ended with status %d:\n%s"
                  .formatted(feature, control.status(), control.output()));
    };
  }

  private Variant variant(Architecture arch) {
    List<String> companions = new ArrayList<>(Variant.PLAIN.companions());
    companions.add("hardening/control.c");
    companions.add(
        "hardening/arch/%s/%s.c".formatted(arch, feature.name().toLowerCase(Locale.ROOT)));
    return new Variant(
        Variant.PLAIN.folders(),
        companions,
        List.of(),
        List.of(arch.hardening().notes().orElseThrow().flag()),
        false);
  }
}
