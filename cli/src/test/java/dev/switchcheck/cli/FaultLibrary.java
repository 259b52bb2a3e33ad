package dev.switchcheck.cli;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Compiler;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Effort;
import dev.switchcheck.generator.JqwikGenerators;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.report.Result;
import dev.switchcheck.run.Checker;
import dev.switchcheck.run.Job;
import dev.switchcheck.run.Replays;
import dev.switchcheck.run.RunnerChoice;
import dev.switchcheck.run.Runners;
import dev.switchcheck.run.Workshop;
import dev.switchcheck.subject.Manifest;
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

  enum Adapter {
    CONTEXT("context_adapter.c"),
    COROUTINE("coroutine_adapter.c", "shared.c", "stack.c"),
    HOSTILE("hostile.c");

    private final List<String> sources;

    Adapter(String... sources) {
      this.sources = List.of(sources);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Workshop workshop = Workshop.open();
  private final Runners runners = workshop.runners(RunnerChoice.LOCAL, news -> {});

  /** Writes a manifest, and returns its folder. */
  static Path subject(String name, Adapter adapter, List<String> cflags) {
    StringBuilder manifest = new StringBuilder("name = '" + name + "'\n");
    manifest.append(list("sources", adapter.sources.stream().map(SOURCES::resolve)));
    manifest.append(list("include-dirs", Stream.of(SOURCES)));
    manifest.append(
        list("cflags", Stream.concat(Stream.of("-Wall", "-Wextra", "-Werror"), cflags.stream())));
    manifest.append("max-nesting = 200\nmigration = true\n");
    for (Architecture arch : Architectures.ALL) {
      Path port = SOURCES.resolve("arch").resolve(arch.name());
      manifest.append("[arch." + arch + "]\n");
      manifest.append(list("sources", Stream.of(port.resolve("pair.S"))));
      manifest.append(list("include-dirs", Stream.of(port)));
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
            subject("odd-context", Adapter.CONTEXT, List.of("-DODD=1")),
            subject("odd-coroutine", Adapter.COROUTINE, List.of("-DODD=1")),
            subject("plain-coroutine", Adapter.COROUTINE, List.of()))
        .map(Path::toString)
        .toList();
  }

  private static String list(String key, Stream<?> values) {
    return values
        .map(each -> "'" + each + "'")
        .collect(Collectors.joining(", ", key + " = [", "]\n"));
  }

  /** Runs each fault's own checks; the results of one fault are in the order of its checks. */
  Map<PlantedFault, List<Result>> hunt(List<PlantedFault> faults, Effort effort) {
    List<Job> jobs = faults.stream().flatMap(this::jobs).toList();
    Map<String, List<Result>> byCell =
        run(jobs, effort).stream()
            .collect(Collectors.groupingBy(result -> result.subject() + " on " + result.arch()));
    return faults.stream()
        .collect(Collectors.toMap(fault -> fault, fault -> byCell.get(fault.toString())));
  }

  private Stream<Job> jobs(PlantedFault fault) {
    Cell cell = cell(subject(fault).toString(), fault.arch(), fault.opt());
    return fault.checks().stream().map(id -> new Job(cell, Catalog.named(id)));
  }

  /** Runs all of {@link #CHECKS} in each cell whose "NAME on ARCH" is chosen. */
  List<Result> checkAll(List<String> subjects, Predicate<String> chosen, Effort effort) {
    List<Job> jobs =
        subjects.stream()
            .flatMap(
                subject ->
                    Architectures.ALL.stream().map(arch -> cell(subject, arch, Optimisation.O2)))
            .filter(cell -> chosen.test(cell.subject().name() + " on " + cell.arch()))
            .flatMap(cell -> CHECKS.stream().map(check -> new Job(cell, check)))
            .toList();
    return run(jobs, effort);
  }

  Cell cell(String subject, Architecture arch, Optimisation opt) {
    return new Cell(workshop.subjects().find(subject), arch, Compiler.GCC, opt, false);
  }

  List<Result> run(List<Job> jobs, Effort effort) {
    List<Cell> cells = jobs.stream().map(Job::cell).distinct().toList();
    Replays replays = new Replays(MANIFESTS, workshop.subjects(), cells);
    return new Checker(runners, new JqwikGenerators(), replays, /* strict= */ true)
        .checkAll(jobs, effort, result -> {});
  }

  @Override
  public void close() {
    runners.close();
  }
}
