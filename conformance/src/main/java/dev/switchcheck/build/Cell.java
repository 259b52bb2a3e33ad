package dev.switchcheck.build;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.subject.Manifest;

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

  @Override
  public String toString() {
    return subject.name() + " " + arch + " " + compiler + " -" + opt;
  }
}
