package dev.switchcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.build.MissingTools;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Text;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point. Whatever goes wrong, it answers with a message and status 2. */
@Command(
    name = "switchcheck",
    description =
        "Checks a stackful coroutine library with random schedules, on each architecture.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      CheckCommand.class,
      ReplayCommand.class,
      ReportCommand.class,
      BenchCommand.class,
      InitCommand.class,
      ListCommand.class,
      DoctorCommand.class
    })
public final class Main {
  private static final int TROUBLE = 2;
  private static final int TOOLS_ARE_MISSING = 3;

  private Main() {}

  /** A JVM that fails exits 1 too, so the launcher asks for an offset that tells the two apart. */
  public static void main(String[] args) {
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> complain(err, e));
    int status = run(new PrintWriter(System.out, true, UTF_8), err, args);
    System.exit(status + Integer.getInteger("switchcheck.exitOffset", 0));
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line = new CommandLine(new Main());
    line.getCommandSpec().version(BuildOrigin.read().toString());
    line.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setSubcommandsCaseInsensitive(true);
    line.setParameterExceptionHandler((problem, given) -> refuse(err, problem, given));
    line.setExecutionExceptionHandler(
        (e, command, parsed) ->
            e instanceof MissingTools missing ? askFor(missing, out, err) : complain(err, e));
    try {
      return line.execute(args);
    } catch (Error e) { // picocli handles only exceptions.
      return complain(err, e);
    } finally {
      out.flush();
    }
  }

  /** A launcher that can install packages asks for a status of their own, and then for the list. */
  private static int askFor(MissingTools missing, PrintWriter out, PrintWriter err) {
    String wanted = System.getProperty("switchcheck.ifMissing", "say");
    if (wanted.equals("list")) {
      missing.packages().forEach(out::println);
    }
    return wanted.equals("say") ? complain(err, missing) : TOOLS_ARE_MISSING;
  }

  private static int refuse(PrintWriter err, ParameterException problem, String... args) {
    complain(err, new Problem(Usage.explain(problem)));
    try {
      if (problem.getCommandLine().getCommand() instanceof CheckCommand) {
        Reports.namedIn(args).folder().clear();
      }
      return TROUBLE;
    } catch (RuntimeException e) {
      return complain(err, e);
    }
  }

  static int complain(PrintWriter err, Throwable cause) {
    err.println("switchcheck: " + Text.printable(Problem.from(cause).toString()));
    return TROUBLE;
  }
}
