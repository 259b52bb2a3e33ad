package dev.switchcheck.campaign;

import dev.switchcheck.build.BuildFailure;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Prebuilt;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.check.StepView;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Optimisation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Carries out one job in each of its builds. Whatever goes wrong becomes the job's result. */
record JobRun(Checker checker, Job job, SearchBudget budget, Map<String, String> hangs) {
  static final String LEFT_OUT_BUILD = "left out --opt ";

  /**
   * Wider than 32 bits, and narrower than the harness's own values. It may carry a PAC signature.
   */
  private static final Pattern ADDRESS = Pattern.compile("0x0*[1-9a-f][0-9a-f]{8,13}\\b");

  Result check() {
    return carryOut(job.check().procedure()::run);
  }

  Result carryOut(Function<CheckContext, Outcome> procedure) {
    Cell cell = job.cell();
    String id = job.check().id();
    CellLabel label = CellLabel.of(cell, false, "");
    try {
      boolean inContainer = checker.runners().usesContainer(cell);
      label = CellLabel.of(cell, inContainer, "");
      label =
          CellLabel.of(cell, inContainer, context(cell).builder().installation(cell).emulator());
      return inEachBuild(label, procedure);
    } catch (NotRun e) {
      return Result.of(
          label, id, e.isSkipped() ? Status.SKIPPED : Status.UNSUPPORTED, 0, e.reason());
    } catch (RuntimeException | VirtualMachineError e) {
      return Result.of(label, id, Status.ERROR, 0, Problem.from(e).toString());
    }
  }

  CheckContext context(Cell build) {
    if (!build.isPorted()) {
      throw NotRun.unsupported("the manifest's archs do not list " + build.arch());
    }
    Optional<Path> foreign = new Prebuilt(build).forAnotherArchitecture();
    if (foreign.isPresent()) {
      throw NotRun.unsupported(
          "%s is for another architecture; list one for this under [arch.%s]"
              .formatted(foreign.get().getFileName(), build.arch()));
    }
    if (build.opt().sanitized() && !job.check().runsSanitized()) {
      throw NotRun.skipped("this check does not run under --sanitize");
    }
    if (build.opt().sanitized() && !build.arch().has(Architecture.Trait.ADDRESS_SANITIZER)) {
      throw NotRun.skipped("AddressSanitizer does not start on " + build.arch() + " under QEMU");
    }
    return new CheckContext(
        build,
        checker.runners().builderFor(build),
        checker.generator(),
        job.budgetFor(build, budget),
        hangs);
  }

  /** Stops at the first breach that the manifest does not accept for its build. */
  private Result inEachBuild(CellLabel label, Function<CheckContext, Outcome> procedure) {
    Outcome.Held soFar = Outcome.Held.UNTRIED;
    Optional<Result> known = Optional.empty();
    for (Cell build : job.builds()) {
      if (known.isPresent() && build.isKnownToFail(job.check().id())) {
        continue;
      }
      try {
        Outcome outcome = procedure.apply(context(build));
        if (outcome instanceof Outcome.Held held) {
          soFar = soFar.and(held);
        } else {
          Outcome.Broken broken = (Outcome.Broken) outcome;
          Result breach = breach(label, build, broken, soFar.tries());
          if (breach.status() != Status.KNOWN_FAILURE) {
            return faultOfLaterBuild(label, build, broken, procedure).orElse(breach);
          }
          known = Optional.of(breach);
        }
      } catch (NotRun | BuildFailure e) {
        if (build.equals(job.cell())) {
          throw e;
        }
        String why =
            e instanceof NotRun notRun ? notRun.reason() : "the subject does not build that way";
        soFar = soFar.remarking(LEFT_OUT_BUILD + build.opt() + ": " + why);
      }
    }
    return known.orElse(
        Result.of(label, job.check().id(), Status.PASS, soFar.tries(), soFar.note()));
  }

  /**
   * Another check's fault must not hide one that needs another build. Every build runs the same
   * fixed cases first, so one that fails sooner has a fault of its own.
   */
  private Optional<Result> faultOfLaterBuild(
      CellLabel label,
      Cell stopped,
      Outcome.Broken met,
      Function<CheckContext, Outcome> procedure) {
    if (met.specificity() != Specificity.INCIDENTAL || met.tries() == 1) {
      return Optional.empty();
    }
    // No later build waits for the same hang again.
    Map<String, String> knownHangs = new HashMap<>(hangs);
    if (FaultId.isHang(met.faultId())) {
      knownHangs.put(met.faultId(), job.check().id());
    }
    JobRun fixedCases =
        new JobRun(checker, job, new SearchBudget(budget.seed(), 0, budget.length()), knownHangs);
    List<Cell> builds = job.builds();
    for (Cell build : builds.subList(builds.indexOf(stopped) + 1, builds.size())) {
      try {
        if (!build.isKnownToFail(job.check().id())
            && procedure.apply(fixedCases.context(build)) instanceof Outcome.Broken broken
            && broken.tries() < met.tries()) {
          return Optional.of(breach(label, build, broken, met.tries()));
        }
      } catch (NotRun | BuildFailure e) {
        // The breach that is already known stands.
      }
    }
    return Optional.empty();
  }

  private Result breach(CellLabel label, Cell build, Outcome.Broken broken, int earlierTries) {
    Outcome.Counterexample example =
        broken.example().orElse(new Outcome.Counterexample(0, List.of(), List.of()));
    List<StepView> steps = example.steps();
    Check check = job.check();
    boolean ownBuild = build.equals(job.cell());
    return new Result(
        label,
        check.id(),
        StatusPolicy.ofBreach(new Job(build, check), broken.specificity(), checker.strict()),
        earlierTries + broken.tries(),
        withoutAddresses(broken.message()) + (ownBuild ? "" : "\n" + describe(build, broken)),
        steps.isEmpty() ? null : steps.size(),
        null,
        new Result.Failure(
            check.rule().apply(build.arch()),
            broken.specificity(),
            Math.max(example.shrunkFrom(), steps.size()),
            example.setting(),
            steps,
            broken.faultId(),
            ownBuild ? null : build.opt().toString(),
            check.tags().contains(Check.Tag.OMISSION) && broken.specificity() == Specificity.EXACT),
        null);
  }

  private String describe(Cell build, Outcome.Broken broken) {
    List<String> flags = new ArrayList<>(build.opt().flags());
    flags.addAll(build.opt().subjectFlags(build.arch()));
    flags.removeAll(List.of("-w", "-U_FORTIFY_SOURCE"));
    // A register that is missing from a clobber list may hold a pointer, which gives a bare crash.
    boolean mayBeClobbers =
        build.opt().equals(Optimisation.O3_LTO) && broken.specificity() == Specificity.LIKELY;
    return "found with --opt %s, which is %s %s"
            .formatted(build.opt(), build.compiler(), String.join(" ", flags))
        + (mayBeClobbers
            ? "\nthat build can inline the switch: if it is inline assembly, are its clobbers complete?"
            : "");
  }

  /** Addresses change from run to run, and the same seed must give the same results. */
  static String withoutAddresses(String message) {
    return ADDRESS.matcher(message).replaceAll("ADDRESS");
  }
}
