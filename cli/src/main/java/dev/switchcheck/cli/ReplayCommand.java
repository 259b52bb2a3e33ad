package dev.switchcheck.cli;

import dev.switchcheck.build.Cell;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.generator.JqwikGenerators;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Status;
import dev.switchcheck.report.TerminalReport;
import dev.switchcheck.reproduce.Debugger;
import dev.switchcheck.reproduce.Emitter;
import dev.switchcheck.reproduce.Scene;
import dev.switchcheck.run.Checker;
import dev.switchcheck.run.Job;
import dev.switchcheck.run.Replays;
import dev.switchcheck.run.RunnerChoice;
import dev.switchcheck.run.Runners;
import dev.switchcheck.run.Workshop;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.subject.Subjects;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs a saved failure again. */
@Command(
    name = "replay",
    description = "Run a saved failure again. Exits 1 while it still happens, 0 once it does not.")
final class ReplayCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "FILE", description = "A replay file.")
  private Path path;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SUBJECT",
      description = "Default: the one that the file names.")
  private @Nullable String subject;

  @Option(
      names = "--runner",
      paramLabel = "WHERE",
      description = "auto, local or container. Default: auto.")
  private String runner = "auto";

  @Option(names = "--trace", description = "Print each step.")
  private boolean trace;

  @Option(names = "--gdb", description = "Open gdb, stopped just before the failing step.")
  private boolean gdb;

  @Option(
      names = "--emit-c",
      arity = "0..1",
      fallbackValue = "fault.c",
      paramLabel = "FILE.c",
      description = "Write a C program that shows the fault without the harness. Default: fault.c.")
  private @Nullable Path program;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    ReplayFile file = ReplayFile.read(path, Catalog.IDS);
    Check check = Catalog.named(file.check());
    // Read now, so that a typo does not wait for a build.
    Optional<Schedule> schedule =
        check.procedure().trialsOn(file.arch()).map(any -> file.schedule(Abilities.ALL));
    if (program != null && !program.toString().endsWith(".c")) {
      throw new Problem("--emit-c takes the name of a C file, such as fault.c, not " + program);
    }
    Workshop workshop = Workshop.open();
    Cell cell =
        new Cell(
            subjectOf(file, workshop.subjects()),
            file.arch(),
            file.compiler(),
            file.opt(),
            file.emulate());
    try (Runners runners = workshop.runners(runnerChoice(), spec.commandLine().getErr()::println)) {
      Optional<Debugger> debugger =
          gdb ? Optional.of(Debugger.find(cell, runners.local())) : Optional.empty();
      Checker checker =
          new Checker(
              runners,
              new JqwikGenerators(),
              new Replays(Path.of(""), workshop.subjects(), List.of(cell)),
              true);
      Result result = checker.replay(new Job(cell, check), file, trace ? out::println : line -> {});
      if (!result.status().ran()) {
        throw new Problem(result.message());
      }
      out.print(
          result.status() == Status.PASS
              ? "The saved failure no longer happens: "
                  + file.check()
                  + " holds for "
                  + cell
                  + ".\n"
              : new TerminalReport(Path.of("")).explain(result));
      if (result.status() == Status.PASS
          && schedule.filter(saved -> saved.conditions().lanes() > 1).isPresent()) {
        out.println("It was a race between threads, though, which need not show on every run.");
      }
      out.flush();
      Supplier<Scene> scene = () -> Scene.of(check, file, cell, runners.builderFor(cell));
      if (program != null && result.status() == Status.PASS) {
        out.println("With no fault to show, " + program + " was not written.");
      } else if (program != null) {
        String shown =
            new Emitter(workshop.cache())
                .emit(
                    scene.get(),
                    result.message() + "\n" + check.rule().apply(cell.arch()),
                    program);
        out.printf(
            "%nWrote %s. Built and run as its first comment says, it prints:%n%s",
            program, shown.indent(2));
      }
      debugger.ifPresent(found -> found.open(scene.get()));
      return result.status().exitStatus();
    }
  }

  private RunnerChoice runnerChoice() {
    RunnerChoice choice = RunnerChoice.named(runner);
    if (gdb && choice == RunnerChoice.CONTAINER) {
      throw new Problem("--gdb runs on this machine; leave out --runner container");
    }
    return gdb ? RunnerChoice.LOCAL : choice;
  }

  private Manifest subjectOf(ReplayFile file, Subjects subjects) {
    if (subject != null) {
      return subjects.find(subject);
    }
    String named = file.subject().text();
    if (named.isEmpty()) {
      return subjects.standard();
    }
    Path beside = path.toAbsolutePath().resolveSibling(named).normalize();
    if (Files.exists(beside)) {
      return subjects.find(beside.toString());
    }
    List<String> bundled = subjects.bundledNames();
    if (bundled.contains(named.toLowerCase(Locale.ROOT))) {
      return subjects.find(named);
    }
    String cause =
        named.matches(".*[/.].*")
            ? "the subject " + beside + " is not there"
            : Names.unknown("subject", named, bundled);
    throw new Problem(
        "%s:%d: %s; to give another: switchcheck replay FILE SUBJECT"
            .formatted(path, file.subject().number(), cause));
  }
}
