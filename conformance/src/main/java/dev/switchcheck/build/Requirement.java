package dev.switchcheck.build;

import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Something that a cell needs from its runner.
 *
 * @param test a shell command that succeeds if it is there
 * @param debianPackage what provides it; empty for a tool that the manifest names
 */
public record Requirement(String what, String test, String debianPackage) {
  static Requirement program(String name, String debianPackage) {
    return new Requirement(name, "command -v -- " + Shell.quote(name), debianPackage);
  }

  /** Those that the runner lacks. */
  public static List<Requirement> missing(List<Requirement> requirements, Runner runner) {
    String script =
        requirements.stream()
            .map(requirement -> "{ " + requirement.test() + "; } >/dev/null 2>&1; echo $?\n")
            .collect(Collectors.joining());
    List<String> statuses = runner.run(script, Duration.ofMinutes(1)).output().lines().toList();
    if (statuses.size() != requirements.size()) {
      throw new Problem("cannot look for the tools: " + String.join("\n", statuses));
    }
    return IntStream.range(0, requirements.size())
        .filter(i -> !statuses.get(i).equals("0"))
        .mapToObj(requirements::get)
        .toList();
  }

  /** The Debian packages that provide these. */
  public static List<String> packages(List<Requirement> all) {
    return all.stream()
        .map(Requirement::debianPackage)
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  /** Whether installing it takes an added dpkg architecture. */
  public boolean isForeign() {
    return debianPackage.contains(":");
  }

  public String complaint() {
    if (debianPackage.isEmpty()) {
      return what + ", which the manifest names, is not installed";
    }
    String when = isForeign() ? " (after dpkg --add-architecture)" : "";
    return "%s is missing: install the Debian package %s%s, or use --runner container"
        .formatted(what, debianPackage, when);
  }
}
