package dev.switchcheck.reproduce;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;
import dev.switchcheck.bundle.Cache;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.protocol.Adapter;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.scheduler.ScriptCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a failure as one C file, after it has built the file and seen the same failure. */
public record Emitter(Cache cache) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(15);
  private static final String SIGNATURE = "Written by switchcheck replay --emit-c.";
  private static final List<String> OTHER_VERDICTS =
      List.of("ok: the fault is not there", "another fault came first");

  /** A failure, and the programs that may show it. */
  private record Attempts(
      Check check, String headline, BuildCommands commands, List<Program> programs) {}

  /**
   * Writes the program to {@code file}, and gives what it printed.
   *
   * @param message what the check said
   */
  public String emit(
      Check check, ReplayFile replay, CheckContext context, String message, Path file) {
    if (Files.exists(file) && !TextFiles.read(file).contains(SIGNATURE)) {
      throw new Problem(file + " exists, and --emit-c did not write it; name another file");
    }
    try {
      Attempts attempts = attempts(check, replay, context, message.lines().findFirst().orElse(""));
      for (Program program : attempts.programs()) {
        Optional<String> shown = tryOut(attempts, program);
        if (shown.isPresent()) {
          TextFiles.write(file, text(attempts, program, file.toAbsolutePath().normalize()));
          return shown.get();
        }
      }
      throw new Unshowable("the program was built and run, and it does not fail in the same way");
    } catch (Unshowable e) {
      throw new Problem(
          "nothing was written; send the replay file instead. --emit-c cannot show this failure of %s: %s"
              .formatted(check.id(), e.getMessage()));
    }
  }

  private static Attempts attempts(
      Check check, ReplayFile replay, CheckContext context, String headline) {
    if (check.procedure() instanceof ScriptCheck scripts) {
      Executable executable = context.build(Variant.RUNTIME);
      try (Supervisor supervisor = new Supervisor(executable)) {
        return new Attempts(
            check,
            headline,
            new BuildCommands(context.cell(), Variant.RUNTIME, executable),
            TaskProgram.candidates(
                scripts.runForRealTime(replay, context), Adapter.of(supervisor.features())));
      }
    }
    Reproduction reproduction = Reproduction.of(check, replay, context);
    return new Attempts(
        check,
        headline,
        new BuildCommands(
            context.cell(), reproduction.schedules().variant(), reproduction.executable()),
        SwitchProgram.candidates(reproduction));
  }

  /** Builds and runs the program where the cell runs. Gives its report, if it shows the fault. */
  private Optional<String> tryOut(Attempts attempts, Program program) {
    Runner runner = attempts.commands().executable().runner();
    try (Cache.Scratch scratch = cache.scratch()) {
      Path file = scratch.folder().resolve("fault.c");
      runner.send(List.of(Files.writeString(file, text(attempts, program, file))));
      Completed run = runner.run("sh " + Shell.quote(file), TIME_LIMIT);
      int report = run.output().lastIndexOf(attempts.headline());
      if (run.status() == 1 && report >= 0) {
        return Optional.of(run.output().substring(report));
      }
      if (OTHER_VERDICTS.stream().noneMatch(run.output()::contains)) {
        throw new Unshowable("the program does not build or start:\n" + run.lastLines());
      }
      return Optional.empty();
    } catch (IOException e) {
      throw cache.failure(e);
    }
  }

  private static String text(Attempts attempts, Program program, Path file) {
    BuildCommands commands = attempts.commands();
    Cell cell = commands.cell();
    AdapterSources adapter = AdapterSources.among(commands.sources());
    String own = program.functions() + String.join("\n", program.steps());
    String code =
        Helpers.usedBy(own + " now " + String.join(" ", program.unnamed()), program.helpers())
            + "\n"
            + program.functions();
    // The check can name the cause of a crash that is all the program sees. Times may differ too.
    String finding =
        attempts.headline().equals(program.headline())
            ? program.headline()
            : attempts.headline() + "\n  here it shows as: " + program.headline();
    String about =
        "%s: %s. %s%n * This exits with 1 while the fault is there, and with 0 once it is fixed. %s"
            .formatted(
                attempts.check().id(), cell, attempts.check().rule().apply(cell.arch()), SIGNATURE);

    Map<String, Object> values = new HashMap<>();
    values.put("headline", inComment(attempts.headline()));
    values.put("name", inComment(Shell.path(file.getFileName())).replaceAll("\\R", "?"));
    // In a command, either sign is inside quotes, where two more quotes change nothing.
    values.put("commands", parted(commands.script(file, program, adapter), "''"));
    values.put("about", inComment(about));
    values.put(
        "adapters",
        adapter.texts().entrySet().stream()
            .map(
                each ->
                    Map.of(
                        "name",
                        inComment(String.valueOf(each.getKey().getFileName())),
                        "text",
                        each.getValue()))
            .toList());
    values.put("hasAdapter", !adapter.texts().isEmpty());
    values.put("cxx", program.cxx());
    values.put("hasBranches", !adapter.texts().isEmpty() || !program.cxx().isEmpty());
    values.put("interface", adapter.interfaceFor(code + own, commands.hasCxx()));
    values.put("code", code);
    values.put("steps", program.childSteps());
    values.put("shown", program.verdict().shown());
    values.put("passed", program.verdict().passed());
    values.put("values", program.verdict().hasValues());
    values.put(
        "finding",
        '"'
            + finding.replaceAll("[\\\\\"]", "\\\\$0").replace("%", "%%").replace("\n", "\\n")
            + '"');
    return Helpers.render("program", values) + "\n";
  }

  private static String inComment(String text) {
    return parted(text, " ");
  }

  private static String parted(String text, String separator) {
    return text.replaceAll("(?<=\\*)(?=/)|(?<=/)(?=\\*)", separator);
  }
}
