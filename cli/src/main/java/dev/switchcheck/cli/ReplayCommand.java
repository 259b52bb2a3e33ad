package dev.switchcheck.cli;

import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Checker;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.campaign.ReplayWriter;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.TerminalReport;
import dev.switchcheck.reproduce.Debugger;
import dev.switchcheck.reproduce.Emitter;
import dev.switchcheck.reproduce.Reproduction;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.subject.Subjects;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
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
      preprocessor = OnlyCFile.class,
      paramLabel = "FILE.c",
      description = "Write a C program that shows the fault without the harness. Default: fault.c.")
  private @Nullable Path program;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    ReplayFile file = ReplayFile.read(path, Catalog.IDS);
    Check check = Catalog.named(file.check());

    if (program != null && !program.toString().endsWith(".c")) {
      throw new Problem("--emit-c takes the name of a C file, such as fault.c, not " + program);
    }
    Environment environment = Environment.open();
    Manifest manifest = subjectOf(file, environment.subjects());
    Cell cell = new Cell(manifest, file.arch(), file.compiler(), file.opt(), file.emulate());
    Job job = new Job(cell, check);
    // Read now, so that a typo does not wait for a build.
    job.cases(file).parse(file);
    try (Runners runners =
        environment.runners(runnerChoice(), spec.commandLine().getErr()::println)) {
      Optional<Debugger> debugger =
          gdb ? Optional.of(Debugger.find(cell, runners.local())) : Optional.empty();
      runners.expect(List.of(cell), check.needsCxx());
      ReplayWriter writer = new ReplayWriter(Path.of(""), environment.subjects(), List.of(cell));
      Checker checker = new Checker(runners, new JqwikGenerator(), writer, true);
      Result result = checker.replay(job, file, trace ? out::println : line -> {});
      if (!result.status().ran()) {
        throw new Problem(result.message());
      }
      boolean passes = result.status() == Status.PASS;
      out.print(
          passes
              ? "The saved failure no longer happens: %s holds for %s.\n"
                  .formatted(check.id(), cell)
              : new TerminalReport(Path.of("")).explain(result));
      if (passes && check.procedure().isIntermittent()) {
        out.println("A race between threads need not show on every run, though.");
      }
      out.flush();

      if (program != null && passes) {
        out.println("With no fault to show, " + program + " was not written.");
      } else if (program != null) {
        String shown =
            new Emitter(environment.cache())
                .emit(check, file, checker.context(job), result.message(), program);
        out.printf(
            "%nWrote %s. Run as  sh %s  it builds itself and prints:%n%s",
            program, Shell.path(program), shown.indent(2));
      }
      debugger.ifPresent(found -> found.open(Reproduction.of(check, file, checker.context(job))));
      return result.status().exitStatus();
    }
  }

  /** Keeps --emit-c from taking the replay file, or the subject, for its own value. */
  static final class OnlyCFile implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator")) && (rest.isEmpty() || !rest.peek().endsWith(".c"))) {
        rest.push("fault.c");
      }
      return false;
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
