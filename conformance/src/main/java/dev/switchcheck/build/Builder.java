package dev.switchcheck.build;

import dev.switchcheck.bundle.Bundle;
import dev.switchcheck.bundle.Cache;
import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.subject.Language;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Builds programs on one runner, unless the cache has them up to date. */
public final class Builder {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(15);

  private final Runner runner;
  private final Bundle bundle;
  private final Cache cache;
  private final ProjectBuilder projects;
  private final Once<List<Object>, Executable> executables = new Once<>();
  private final Once<List<Requirement>, List<Requirement>> missing = new Once<>();
  private final Once<List<Object>, Installation> installations = new Once<>();
  private final Once<String, Path> entries = new Once<>();

  public Builder(Runner runner, Bundle bundle, Cache cache) {
    this.runner = runner;
    this.bundle = bundle;
    this.cache = cache;
    projects = new ProjectBuilder(runner, cache);
    runner.send(
        FileUtils.listFiles(bundle.nativeSources().toFile(), null, true).stream()
            .map(File::toPath)
            .toList());
  }

  public Runner runner() {
    return runner;
  }

  public Toolchain toolchain(Cell cell) {
    return new Toolchain(cell, runner.machine());
  }

  public List<Requirement> missing(Cell cell, boolean withCxx) {
    List<Requirement> requirements = toolchain(cell).requirements(withCxx);
    return missing.get(requirements, () -> Requirement.missing(requirements, runner));
  }

  public Installation installation(Cell cell) {
    require(cell, false);
    Toolchain toolchain = toolchain(cell);
    return installations.get(
        List.of(toolchain.cc(), toolchain.qemu(), toolchain.isEmulated()),
        () -> Installation.of(toolchain, runner));
  }

  public Executable build(Cell cell, Variant variant) {
    return executables.get(
        List.of(cell, variant),
        () -> {
          require(cell, false);
          return buildOrReuse(projects.build(toolchain(cell), variant), variant);
        });
  }

  private void require(Cell cell, boolean withCxx) {
    List<Requirement> lacking = missing(cell, withCxx);
    if (!lacking.isEmpty()) {
      throw new Problem(
          lacking.stream().map(Requirement::complaint).collect(Collectors.joining("\n")));
    }
  }

  private Executable buildOrReuse(Cell cell, Variant variant) {
    if (cell.port().ldflags().stream().anyMatch(flag -> flag.matches("--?static(-pie)?"))) {
      throw new Problem(
          "remove -static from the ldflags of "
              + cell.subject().name()
              + ": switchcheck needs the shared C library, to watch malloc and mmap. -l:libNAME.a links one archive.");
    }
    List<List<Path>> groups = variant.sourceGroups(cell.port());
    List<Path> sources = groups.stream().flatMap(List::stream).toList();
    for (Path source : sources) {
      if (!Files.exists(source)) {
        throw new Problem(
            "%s, which %s lists for %s, is not there"
                .formatted(source, cell.subject().file(), cell.arch()));
      }
    }
    boolean withCxx = variant.needsCxx() || Language.CXX.isAmong(sources);
    require(cell, withCxx);
    Installation installation = installation(cell);
    BuildScripts scripts = new BuildScripts(toolchain(cell), variant, bundle.nativeSources());
    // The subject first: its errors need not wait, and other jobs may be building the agent.
    Map<Path, Path> objects = new LinkedHashMap<>();
    for (List<Path> group : groups) {
      Map<Path, String> names = BuildScripts.objectNames(group);
      Path entry = subjectEntry(cell, scripts.objects(group), group, names.values());
      names.forEach((source, name) -> objects.put(source, entry.resolve(name)));
    }
    List<Path> linked = new ArrayList<>(objects.values());
    for (String name : variant.companions(cell.opt())) {
      linked.add(
          harnessObject(scripts.companion(name), List.of(BuildScripts.COMPANION), installation));
    }
    Path driver = harnessObject(scripts.driver(), scripts.driverProducts(), installation);
    List<Path> prebuilt = sources.stream().filter(source -> !objects.containsKey(source)).toList();
    Path entry =
        subjectEntry(
            cell,
            scripts.program(driver, linked, prebuilt, withCxx),
            prebuilt,
            List.of(BuildScripts.PROGRAM));
    return new Executable(
        entry.resolve(BuildScripts.PROGRAM),
        installation.emulatorCommand(scripts.toolchain()),
        objects,
        Dependencies.stored(entry)
            .libraries()
            .filter(file -> !linked.contains(file) && !file.startsWith(driver.getParent()))
            .toList(),
        scripts.toolchain(),
        runner);
  }

  private Fingerprint key(String script, Installation installation) {
    return new Fingerprint().add(runner.name()).add(installation.compilerVersion()).add(script);
  }

  /** The folder with the products of a script that reads the subject's files. */
  private Path subjectEntry(
      Cell cell, String script, List<Path> sources, Collection<String> products) {
    Set<Path> inputs = Inputs.of(cell, sources);
    Fingerprint key = key(script, installation(cell));
    inputs.forEach(key::addContent);
    String builds = "programs/" + key.hex();
    return entries.get(
        builds,
        () -> {
          runner.send(Stream.concat(inputs.stream(), Stream.of(cell.subject().file())).toList());
          try {
            Optional<Path> reusable = upToDateEntry(cache.root().resolve(builds));
            Path entry =
                reusable.isPresent() ? reusable.get() : compile(cell, script, builds, products);
            runner.send(products.stream().map(entry::resolve).toList());
            return entry;
          } catch (IOException e) {
            throw cache.failure(e);
          }
        });
  }

  /** Compiles code of the harness once for all subjects. Returns the first product. */
  private Path harnessObject(String script, List<String> products, Installation installation) {
    String key = key(script, installation).hex();
    return entries.get(
        key,
        () -> {
          Path entry =
              cache.entry("drivers/" + key, out -> run("the agent", script, out, products));
          runner.send(products.stream().map(entry::resolve).toList());
          return entry.resolve(products.get(0));
        });
  }

  /** An entry is named by a fingerprint of all the files that its build read. */
  private Optional<Path> upToDateEntry(Path builds) throws IOException {
    if (Files.isDirectory(builds)) {
      try (Stream<Path> all = Files.list(builds)) {
        for (Path entry : all.toList()) {
          if (Cache.isIntact(entry) && entry.endsWith(Dependencies.stored(entry).state(runner))) {
            return Optional.of(entry);
          }
        }
      }
    }
    return Optional.empty();
  }

  private Path compile(Cell cell, String script, String builds, Collection<String> products)
      throws IOException {
    try (Cache.Scratch scratch = cache.scratch()) {
      Path out = scratch.folder();

      List<String> wanted = new ArrayList<>(products);
      wanted.addAll(List.of(BuildScripts.HEADERS, BuildScripts.LIBRARIES));
      run(cell.subject().name(), script, out, wanted);
      Dependencies dependencies = Dependencies.reported(out, cell.subject().folder());
      return cache.entry(
          builds + "/" + dependencies.state(runner),
          entry -> {
            dependencies.store(entry);
            for (String product : products) {
              Files.move(out.resolve(product), entry.resolve(product));
            }
          });
    }
  }

  private void run(String what, String script, Path out, List<String> products) throws IOException {
    Path file = Files.writeString(out.resolve("build.sh"), script);
    runner.send(List.of(file));
    String command =
        "out=%s; export out TMPDIR=\"$out\"; sh -e %s"
            .formatted(Shell.quote(out), Shell.quote(file));
    Completed build = runner.run(command, TIME_LIMIT);
    if (!build.succeeded()) {
      throw new BuildFailure(
          what + " does not build:\n" + build.firstLines().replace(out + "/", ""));
    }
    products.forEach(product -> runner.receive(out.resolve(product)));
  }
}
