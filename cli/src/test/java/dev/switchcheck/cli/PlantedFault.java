package dev.switchcheck.cli;

import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Optimisation;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One fault of the fault library on one architecture, and what the harness must make of it.
 *
 * @param variant tells the mutants of one fault apart, or is empty
 * @param traits the words of the table's third column
 * @param checks all must catch it; the first is the most specific, and gives the message
 */
record PlantedFault(
    String fault,
    String variant,
    AdapterKind adapter,
    Architecture arch,
    List<String> traits,
    List<String> checks,
    Pattern message) {
  private static final int SHORT_SCHEDULE = 6;

  static List<PlantedFault> all() {
    return Stream.concat(listed().stream(), RegisterMutants.all().stream()).toList();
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
                        AdapterKind.valueOf(columns[1].toUpperCase(Locale.ROOT)),
                        arch,
                        traits,
                        List.of(columns[3].split(" ")),
                        Pattern.compile(columns[4], Pattern.DOTALL)));
  }

  /**
   * Each fault runs on x86-64, where it is named, and on one more target, unless -Dfaults=REGEX
   * picks some by name.
   */
  static List<PlantedFault> chosen(List<PlantedFault> faults) {
    String names = System.getProperty("faults");
    return faults.stream()
        .filter(
            fault ->
                names == null
                    ? fault.hasItsTurn()
                    : Pattern.compile(names).matcher(fault.toString()).find())
        .toList();
  }

  private boolean hasItsTurn() {
    int place = Architectures.ALL.indexOf(arch);
    return place == 0
        || traits.contains(arch.name())
        || Math.floorMod(subjectName().hashCode(), Architectures.ALL.size() - 1) == place - 1;
  }

  String subjectName() {
    return Stream.of(
            fault,
            variant,
            adapter.toString(),
            opt().equals(Optimisation.O2) ? "" : opt().toString(),
            traits.stream().anyMatch(trait -> trait.startsWith("-f")) ? "flagged" : "")
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("-"));
  }

  List<String> cflags() {
    return Stream.concat(
            Stream.of("-DFAULT=" + fault),
            traits.stream().filter(trait -> trait.matches("-[fD].*")))
        .toList();
  }

  Optimisation opt() {
    return traits.stream()
        .filter(trait -> trait.startsWith("O"))
        .map(Optimisation::named)
        .findFirst()
        .orElse(Optimisation.O2);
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
