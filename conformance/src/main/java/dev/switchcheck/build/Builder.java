package dev.switchcheck.build;

import dev.switchcheck.bundle.Bundle;
import dev.switchcheck.bundle.Cache;
import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.Runner;
import dev.switchcheck.runner.Shell;
import dev.switchcheck.subject.Language;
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

/** Builds programs on one runner, and only when nothing in the cache is still right. */
public final class Builder {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(15);
  private static final int MOST_MESSAGE_LINES = 40;

  private final Runner runner;
  private final Bundle bundle;
  private final Cache cache;
  private final Once<List<Object>, Executable> executables = new Once<>();
  private final Once<List<Requirement>, List<Requirement>> missing = new Once<>();
  private final Once<List<Object>, Installation> installations = new Once<>();
  private final Once<String, Path> drivers = new Once<>();

  public Builder(Runner runner, Bundle bundle, Cache cache) {
    this.runner = runner;
    this.bundle = bundle;
    this.cache = cache;
    try (Stream<Path> tree = Files.walk(bundle.nativeSources())) {
      runner.send(tree.filter(Files::isRegularFile).toList());
    } catch (IOException e) {
      throw Problem.cannot("read the agent's sources", e);
    }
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
          try {
            return buildOrReuse(cell, variant);
          } catch (IOException e) {
            throw Problem.cannot("use the cache " + cache.root(), e);
          }
        });
  }

  private void require(Cell cell, boolean withCxx) {
    List<Requirement> lacking = missing(cell, withCxx);
    if (!lacking.isEmpty()) {
      throw new Problem(
          lacking.stream().map(Requirement::complaint).collect(Collectors.joining("\n")));
    }
  }

  private Executable buildOrReuse(Cell cell, Variant variant) throws IOException {
    if (cell.port().ldflags().stream().anyMatch(flag -> flag.matches("--?static(-pie)?"))) {
      throw new Problem(
          "remove -static from the ldflags of "
              + cell.subject().name()
              + ": switchcheck needs the shared C library, to watch malloc and mmap. -l:libNAME.a links one archive.");
    }
    require(cell, variant.needsCxx());
    Installation installation = installation(cell);
    BuildScripts scripts = new BuildScripts(toolchain(cell), variant, bundle.nativeSources());
    Path driver = driver(scripts, installation);
    String script = scripts.program(driver);
    Set<Path> inputs = Inputs.of(cell);
    runner.send(Stream.concat(inputs.stream(), Stream.of(cell.subject().file())).toList());
    Fingerprint key = new Fingerprint().add(script).add(String.valueOf(variant.keepsObjects()));
    inputs.forEach(key::addContent);
    String shelf = "programs/" + key.hex();
    Map<Path, String> objects = new LinkedHashMap<>();
    List<Path> sources = cell.port().sources();
    for (int i = 0; variant.keepsObjects() && i < sources.size(); i++) {
      if (Language.of(sources.get(i)).orElseThrow() != Language.PREBUILT) {
        objects.put(sources.get(i), BuildScripts.objectName(i));
      }
    }
    Optional<Path> reusable = stillRight(cache.root().resolve(shelf));
    Path entry =
        reusable.isPresent() ? reusable.get() : compile(cell, script, shelf, objects.values());
    Path program = entry.resolve(BuildScripts.PROGRAM);
    runner.send(List.of(program));
    Map<Path, Path> kept = new LinkedHashMap<>();
    objects.forEach((source, name) -> kept.put(source, entry.resolve(name)));
    return new Executable(
        program,
        installation.emulatorCommand(scripts.toolchain()),
        kept,
        Dependencies.stored(entry).libraries().filter(file -> !file.equals(driver)).toList(),
        scripts.toolchain(),
        runner);
  }

  private Path driver(BuildScripts scripts, Installation installation) {
    String script = scripts.driver();
    String key =
        new Fingerprint().add(runner.name()).add(installation.compilerVersion()).add(script).hex();
    return drivers.get(
        key,
        () -> {
          Cache.Filler compile = out -> run("the agent", script, out, scripts.driverProducts());
          Path driver = cache.entry("drivers/" + key, compile).resolve(BuildScripts.DRIVER);
          runner.send(scripts.driverProducts().stream().map(driver::resolveSibling).toList());
          return driver;
        });
  }

  /** An entry is named after the state of all that its build read. */
  private Optional<Path> stillRight(Path shelf) throws IOException {
    if (Files.isDirectory(shelf)) {
      try (Stream<Path> entries = Files.list(shelf)) {
        for (Path entry : entries.toList()) {
          if (entry.endsWith(Dependencies.stored(entry).state(runner))) {
            return Optional.of(entry);
          }
        }
      }
    }
    return Optional.empty();
  }

  private Path compile(Cell cell, String script, String shelf, Collection<String> objects)
      throws IOException {
    try (Cache.Scratch scratch = cache.scratch()) {
      Path out = scratch.folder();
      List<String> products = new ArrayList<>(objects);
      products.add(BuildScripts.PROGRAM);
      List<String> reports = List.of(BuildScripts.HEADERS, BuildScripts.LIBRARIES);
      run(
          cell.subject().name(),
          script,
          out,
          Stream.concat(products.stream(), reports.stream()).toList());
      Dependencies dependencies = Dependencies.reported(out, cell.subject().folder());
      return cache.entry(
          shelf + "/" + dependencies.state(runner),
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
      String message =
          build.output().lines().limit(MOST_MESSAGE_LINES).collect(Collectors.joining("\n"));
      throw new Problem(what + " does not build:\n" + message.replace(out + "/", ""));
    }
    products.forEach(product -> runner.receive(out.resolve(product)));
  }
}
