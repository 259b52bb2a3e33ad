package dev.switchcheck.cli;

import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Compiler;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.run.Matrix;
import dev.switchcheck.run.RunnerChoice;
import dev.switchcheck.subject.Subjects;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say which cells a command is about, and where they run. */
final class CellOptions {
  @Parameters(
      paramLabel = "SUBJECT",
      description =
          "A folder, a manifest or a bundled name. Default: ./switchcheck.toml, else swco.")
  private List<String> subjects = new ArrayList<>();

  @Option(
      names = "--arch",
      split = ",",
      paramLabel = "ARCH",
      description =
          "x86_64, aarch64, riscv64 or all. Default: the manifest's, else x86_64,aarch64;"
              + " for bench, this machine's.")
  private List<String> archs = new ArrayList<>();

  @Option(
      names = "--compiler",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "gcc",
      description = "gcc or clang. Default: gcc.")
  private List<String> compilers = new ArrayList<>();

  @Option(
      names = "--opt",
      split = ",",
      paramLabel = "LEVEL",
      defaultValue = "O2",
      description = "O0, O2 or O3-lto. Default: O2.")
  private List<String> opts = new ArrayList<>();

  @Option(
      names = "--runner",
      paramLabel = "WHERE",
      description =
          "auto, local or container. Default: auto, which is local where the tools are installed.")
  private String runner = "auto";

  @Option(names = "--emulate", description = "Use QEMU for this machine's own architecture too.")
  private boolean emulate;

  Matrix matrix(Subjects known) {
    return new Matrix(
        subjects.isEmpty()
            ? List.of(known.standard())
            : subjects.stream().map(known::find).toList(),
        Architectures.allNamed(archs),
        compilers.stream().map(Compiler::named).toList(),
        opts.stream().map(Optimisation::named).toList(),
        emulate);
  }

  RunnerChoice runner() {
    return RunnerChoice.named(runner);
  }
}
