package dev.switchcheck.build;

import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;

/**
 * One subject on one architecture, compiler and optimisation level.
 *
 * @param emulate whether to use QEMU even for the runner's own architecture
 */
public record Cell(
    Manifest subject, Architecture arch, Compiler compiler, Optimisation opt, boolean emulate) {
  public Manifest.Port port() {
    return subject.port(arch);
  }

  public Cell withOpt(Optimisation other) {
    return new Cell(subject, arch, compiler, other, emulate);
  }

  public boolean isKnownToFail(String check) {
    return port().knownFailures().stream()
        .anyMatch(entry -> entry.checks().matches(check) && entry.appliesTo(compiler, opt));
  }

  /** Whether the manifest allows this architecture. */
  public boolean isPorted() {
    return subject.archs().isEmpty() || subject.names(arch);
  }

  @Override
  public String toString() {
    return subject.name() + " " + arch + " " + compiler + " -" + opt;
  }
}
