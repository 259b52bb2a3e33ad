package dev.switchcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Text;
import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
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

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line = new CommandLine(new Main());
    line.getCommandSpec()
        .version(
            "switchcheck "
                + Objects.toString(
                    Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
    line.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setSubcommandsCaseInsensitive(true);
    line.setParameterExceptionHandler((problem, given) -> complain(err, Usage.explain(problem)));
    line.setExecutionExceptionHandler(
        (e, command, parsed) ->
            complain(err, (e instanceof Problem ? e : Problem.unexpected(e)).toString()));
    int status = line.execute(args);
    out.flush();
    return status;
  }

  private static int complain(PrintWriter err, String message) {
    err.println("switchcheck: " + Text.printable(message));
    return TROUBLE;
  }
}
