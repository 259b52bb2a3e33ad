package dev.switchcheck.cli;

import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Checker;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.campaign.ReplayWriter;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Result;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes subjects of the library in subjects/faults, and checks many of them at once. */
final class FaultLibrary implements AutoCloseable {
  static final Path SOURCES = Invocation.CHECKOUT.resolve("subjects/faults");

  /** The hardening and runtime families have faults of their own, in folders of those names. */
  static final List<Check> CHECKS =
      Catalog.ALL.stream()
          .filter(check -> !List.of("hardening", "runtime").contains(check.family()))
          .toList();

  /** A fixed place, so that a second run finds its builds in the cache. */
  static final Path MANIFESTS = Invocation.CHECKOUT.resolve("cli/target/faults");

  enum AdapterKind {
    CONTEXT("context_adapter.c"),
    COROUTINE("coroutine_adapter.c", "shared.c", "stack.c"),
    ANNOTATED("annotated.c", "stack.c"),
    JUMPS("jumps.c"),
    OWN_MALLOC("coroutine_adapter.c", "shared.c", "stack.c", "own_malloc.c"),
    WAITER("coroutine_adapter.c", "shared.c", "stack.c", "waiter.c"),
    HOSTILE("hostile.c");

    private final List<String> sources;

    AdapterKind(String... sources) {
      this.sources = List.of(sources);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Environment environment = Environment.open();
  private final Runners runners = environment.runners(RunnerChoice.LOCAL, news -> {});

  /** Writes a manifest, and returns its folder. */
  static Path subject(String name, AdapterKind adapter, List<String> cflags, String... settings) {
    StringBuilder manifest = new StringBuilder("name = '" + name + "'\n");
    manifest.append(list("sources", adapter.sources.stream().map(SOURCES::resolve)));
    manifest.append(list("include-dirs", Stream.of(SOURCES)));
    manifest.append(
        list("cflags", Stream.concat(Stream.of("-Wall", "-Wextra", "-Werror"), cflags.stream())));
    manifest.append("max-nesting = 200\nmigration = true\n");
    Stream.of(settings).forEach(line -> manifest.append(line).append("\n"));
    for (Architecture arch : Architectures.ALL) {
      manifest.append("[arch." + arch + "]\n");
      manifest.append(list("sources", Stream.of(SOURCES.resolve("pair.S"))));
      manifest.append(list("include-dirs", Stream.of(SOURCES.resolve("arch/" + arch))));
    }
    Path folder = MANIFESTS.resolve(name);
    TextFiles.write(folder.resolve(Manifest.FILE_NAME), manifest.toString());
    return folder;
  }

  static Path subject(PlantedFault fault) {
    return subject(fault.subjectName(), fault.adapter(), fault.cflags());
  }

  /** The library with no fault: with its legal oddities under both adapters, and without. */
  static List<String> legalSubjects() {
    return Stream.of(
            subject("odd-context", AdapterKind.CONTEXT, List.of("-DODD=1")),
            subject("odd-coroutine", AdapterKind.COROUTINE, List.of("-DODD=1")),
            subject("plain-coroutine", AdapterKind.COROUTINE, List.of()))
        .map(Path::toString)
        .toList();
  }

  private static String list(String key, Stream<?> values) {
    return values
        .map(each -> "'" + each + "'")
        .collect(Collectors.joining(", ", key + " = [", "]\n"));
  }

  /** Runs each fault's own checks; the results of one fault are in the order of its checks. */
  Map<PlantedFault, List<Result>> hunt(List<PlantedFault> faults, SearchBudget budget) {
    List<Job> jobs = faults.stream().flatMap(this::jobs).toList();
    Map<String, List<Result>> byCell =
        run(jobs, budget).stream()
            .collect(Collectors.groupingBy(result -> result.subject() + " on " + result.arch()));
    return faults.stream()
        .collect(Collectors.toMap(fault -> fault, fault -> byCell.get(fault.toString())));
  }

  private Stream<Job> jobs(PlantedFault fault) {
    Cell cell = cell(subject(fault).toString(), fault.arch(), fault.opt());
    return fault.checks().stream().map(id -> new Job(cell, Catalog.named(id)));
  }

  /** Runs all of {@link #CHECKS} in each cell whose "NAME on ARCH" is chosen. */
  List<Result> checkAll(List<String> subjects, Predicate<String> chosen, SearchBudget budget) {
    List<Job> jobs =
        subjects.stream()
            .flatMap(
                subject ->
                    Architectures.ALL.stream().map(arch -> cell(subject, arch, Optimisation.O2)))
            .filter(cell -> chosen.test(cell.subject().name() + " on " + cell.arch()))
            .flatMap(cell -> CHECKS.stream().map(check -> new Job(cell, check)))
            .toList();
    return run(jobs, budget);
  }

  Cell cell(String subject, Architecture arch, Optimisation opt) {
    return new Cell(environment.subjects().find(subject), arch, Compiler.GCC, opt, false);
  }

  List<Result> run(List<Job> jobs, SearchBudget budget) {
    List<Cell> cells = jobs.stream().map(Job::cell).distinct().toList();
    ReplayWriter replays = new ReplayWriter(MANIFESTS, environment.subjects(), cells);
    return new Checker(runners, new JqwikGenerator(), replays, /* strict= */ true)
        .checkAll(jobs, budget, (result, time) -> {});
  }

  @Override
  public void close() {
    runners.close();
  }
}
