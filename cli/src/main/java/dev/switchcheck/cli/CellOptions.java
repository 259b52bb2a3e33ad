package dev.switchcheck.cli;

import dev.switchcheck.campaign.Matrix;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.problem.Names;
import dev.switchcheck.subject.Subjects;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
      completionCandidates = ArchNames.class,
      description =
          "${COMPLETION-CANDIDATES}. Default: the manifest's, else x86_64,aarch64;"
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
      description =
          "O0, O2, Os, O2-lto, O3-lto or O2-distro. Default: O2; check then also tries O3-lto, O0 and O2-distro.")
  private List<String> opts = new ArrayList<>();

  @Option(
      names = "--sanitize",
      paramLabel = "address",
      description = "Build and run under AddressSanitizer.")
  private @Nullable String sanitizer;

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
        archs,
        compilers.stream().map(Compiler::named).toList(),
        builds(),
        emulate);
  }

  RunnerChoice runner() {
    return RunnerChoice.named(runner);
  }

  private List<Optimisation> builds() {
    List<Optimisation> builds = opts.stream().map(Optimisation::named).toList();
    if (sanitizer == null) {
      return builds;
    }
    Names.choose("sanitizer", sanitizer, List.of("address"));
    return (builds.isEmpty() ? List.of(Optimisation.O2) : builds)
        .stream().map(Optimisation::withSanitizer).toList();
  }

  /** The values of --arch, for its help. */
  static final class ArchNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.concat(Architectures.ALL.stream().map(Architecture::name), Stream.of("all"))
          .iterator();
    }
  }
}
