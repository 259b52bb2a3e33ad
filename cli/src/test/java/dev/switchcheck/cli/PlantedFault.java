package dev.switchcheck.cli;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.cli.FaultLibrary.Adapter;
import dev.switchcheck.problem.TextFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One fault of the fault library on one architecture, and what the harness must make of it.
 *
 * @param register the one that a mutant harms, or empty
 * @param traits the words of the table's third column
 * @param checks all must catch it; the first is the most specific, and gives the message
 */
record PlantedFault(
    String fault,
    String register,
    Adapter adapter,
    Architecture arch,
    List<String> traits,
    List<String> checks,
    Pattern message) {
  private static final int SHORT_SCHEDULE = 6;
  private static final String KEPT = "kept";

  static List<PlantedFault> all() {
    return Stream.concat(listed().stream(), mutants().stream()).toList();
  }

  /** The lines of faults.txt, each on every architecture where it applies. */
  static List<PlantedFault> listed() {
    return TextFiles.read(FaultLibrary.SOURCES.resolve("faults.txt"))
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .flatMap(PlantedFault::parse)
        .toList();
  }

  private static Stream<PlantedFault> parse(String line) {
    String[] columns = line.split("\\s*\\|\\s*", 5);
    List<String> traits = List.of(columns[2].split(" "));
    List<Architecture> named =
        Architectures.ALL.stream().filter(arch -> traits.contains(arch.name())).toList();
    return (named.isEmpty() ? Architectures.ALL : named)
        .stream()
            .filter(arch -> !traits.contains("-" + arch))
            .map(
                arch ->
                    new PlantedFault(
                        columns[0],
                        "",
                        Adapter.valueOf(columns[1].toUpperCase(Locale.ROOT)),
                        arch,
                        traits,
                        List.of(columns[3].split(" ")),
                        Pattern.compile(columns[4], Pattern.DOTALL)));
  }

  /**
   * Each callee-saved register is dropped under both adapters. Two also lose their upper half, and
   * one is dropped while the library itself needs it.
   */
  static List<PlantedFault> mutants() {
    return Architectures.ALL.stream().flatMap(PlantedFault::mutants).toList();
  }

  private static Stream<PlantedFault> mutants(Architecture arch) {
    List<Architecture.Register> all = arch.calleeSaved();
    Stream<PlantedFault> dropped =
        Stream.of(Adapter.CONTEXT, Adapter.COROUTINE)
            .flatMap(
                adapter ->
                    all.stream().map(each -> mutant("register_dropped", each, adapter, arch, "")));
    Stream<PlantedFault> halved =
        Stream.of(all.get(0), all.get(all.size() - 1))
            .map(
                each ->
                    mutant("register_halved", each, Adapter.CONTEXT, arch, "only the low 32 bits"));
    PlantedFault kept =
        mutant(
            "register_dropped",
            all.get(2),
            Adapter.COROUTINE,
            arch,
            "SIGSEGV.*coroutine_adapter.c");
    return Stream.of(dropped, halved, Stream.of(kept.usedByLibrary())).flatMap(each -> each);
  }

  private static PlantedFault mutant(
      String fault, Architecture.Register harmed, Adapter adapter, Architecture arch, String more) {
    return new PlantedFault(
        fault,
        harmed.name(),
        adapter,
        arch,
        List.of(),
        List.of(harmed.floating() ? "registers.float" : "registers.integer"),
        Pattern.compile(
            "\\A" + harmed.name() + " changed across (?!.*so did).*" + more, Pattern.DOTALL));
  }

  private PlantedFault usedByLibrary() {
    return new PlantedFault(fault, register, adapter, arch, List.of(KEPT), checks, message);
  }

  String subjectName() {
    return Stream.of(fault, register, traits.contains(KEPT) ? KEPT : "", adapter.toString())
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("-"));
  }

  List<String> cflags() {
    List<String> flags = new ArrayList<>(List.of("-DFAULT=" + fault));
    if (!register.isEmpty()) {
      flags.add("-DREGISTER=" + register);
    }
    if (traits.contains(KEPT)) {
      flags.add("-DKEEPS_REGISTER");
    }
    return flags;
  }

  Optimisation opt() {
    return traits.contains("O3-lto") ? Optimisation.O3_LTO : Optimisation.O2;
  }

  int mostSteps() {
    return traits.stream()
        .filter(trait -> trait.startsWith("steps="))
        .map(trait -> Integer.valueOf(trait.substring("steps=".length())))
        .findFirst()
        .orElse(SHORT_SCHEDULE);
  }

  @Override
  public String toString() {
    return subjectName() + " on " + arch;
  }
}
