package dev.switchcheck.cli;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Installation;
import dev.switchcheck.build.Requirement;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.results.Status;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Says whether a run would find its tools, and what to install if not. */
@Command(
    name = "doctor",
    description =
        "Say where each cell would run, and what is missing. Exits 2 if a cell cannot run.")
final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private CellOptions cells;

  @Option(
      names = "--packages",
      description = "Print only the Debian packages to install, one a line.")
  private boolean packagesOnly;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    Environment environment = Environment.open();
    List<Cell> all = cells.matrix(environment.subjects()).cells();
    try (Runners runners = environment.runners(cells.runner(), line -> {})) {
      List<Requirement> missing =
          all.stream()
              .filter(cell -> !runners.usesContainer(cell))
              .flatMap(cell -> runners.local().missing(cell, true).stream())
              .toList();
      List<String> packages =
          Requirement.packages(missing.stream().filter(each -> !each.isForeign()).toList());
      if (packagesOnly) {
        packages.forEach(out::println);
        return 0;
      }
      all.forEach(cell -> out.println(cell + ": " + describe(cell, runners)));
      Optional<String> engineProblem = runners.engineProblem();
      out.println(
          "containers: "
              + engineProblem.orElseGet(
                  () -> "a Docker engine answers, on " + runners.engine().machine()));
      if (!packages.isEmpty()) {
        out.println(
            "To install what is missing: sudo apt-get install " + String.join(" ", packages));
      }
      boolean lacksEngine =
          engineProblem.isPresent() && all.stream().anyMatch(runners::usesContainer);
      return missing.isEmpty() && !lacksEngine ? 0 : Status.ERROR.exitStatus();
    }
  }

  private static String describe(Cell cell, Runners runners) {
    List<Requirement> missing = runners.local().missing(cell, true);
    boolean container = runners.usesContainer(cell);
    if (!missing.isEmpty()) {
      return (container ? "in a container, because here" : "cannot run")
          + missing.stream().map(each -> "\n  " + each.complaint()).collect(Collectors.joining());
    }
    Installation tools = runners.local().installation(cell);
    String emulator = tools.emulator().isEmpty() ? "runs natively" : tools.emulator();
    return (container ? "in a container; here: " : "") + tools.compilerVersion() + ", " + emulator;
  }
}
