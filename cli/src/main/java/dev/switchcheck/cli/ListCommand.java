package dev.switchcheck.cli;

import dev.switchcheck.campaign.Environment;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Level;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Lists what can be checked. */
@Command(
    name = "list",
    description = "List the checks, the architectures and the bundled subjects.")
final class ListCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Option(names = "--markdown", description = "Print only the checks, as a Markdown table.")
  private boolean markdown;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    if (markdown) {
      out.println("| Check | Level | Holds that |\n|---|---|---|");
      Catalog.ALL.forEach(
          check -> out.printf("| `%s` | %s | %s |%n", check.id(), level(check), check.summary()));
      return;
    }
    Catalog.ALL.forEach(
        check -> out.printf("%-24s %-12s %s%n", check.id(), level(check), check.summary()));
    out.println(
        "\nArchitectures: "
            + Architectures.ALL.stream().map(Architecture::name).collect(Collectors.joining(", ")));
    out.println(
        "Bundled subjects: " + String.join(", ", Environment.open().subjects().bundledNames()));
  }

  private static String level(Check check) {
    List<String> requiredOn =
        Architectures.ALL.stream()
            .filter(arch -> check.level().apply(arch) == Level.REQUIRED)
            .map(Architecture::name)
            .toList();
    if (requiredOn.isEmpty() || requiredOn.size() == Architectures.ALL.size()) {
      return check.level().apply(Architectures.ALL.get(0)).toString();
    }
    return "required on " + String.join(", ", requiredOn);
  }
}
