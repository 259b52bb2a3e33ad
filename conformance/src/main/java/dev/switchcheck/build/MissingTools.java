package dev.switchcheck.build;

import dev.switchcheck.problem.Problem;
import java.util.List;

/** Stops a command before it starts, because Debian packages must be installed first. */
public final class MissingTools extends Problem {
  private final List<String> packages;

  public MissingTools(List<String> packages) {
    super(
        "these Debian packages are missing: %1$s\nTo install them: sudo apt-get install --no-install-recommends %1$s"
            .formatted(String.join(" ", packages)));
    this.packages = packages;
  }

  public List<String> packages() {
    return packages;
  }
}
