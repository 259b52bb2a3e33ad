package dev.switchcheck.build;

import dev.switchcheck.bundle.Cache;
import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Runs a project's own build. Only that build knows what it reads, so no run reuses an earlier
 * one's. What it makes is stored by content, and so an unchanged library is not linked again.
 */
final class ProjectBuilder {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(30);

  private final Runner runner;
  private final Cache cache;
  private final Once<String, Path> folders = new Once<>();
  private final Map<Path, Object> locks = new ConcurrentHashMap<>();

  ProjectBuilder(Runner runner, Cache cache) {
    this.runner = runner;
    this.cache = cache;
  }

  /** The same cell, with the paths of what its build has made. */
  Cell build(Toolchain toolchain, Variant variant) {
    Cell cell = toolchain.cell();
    if (cell.port().build().isEmpty()) {
      return cell;
    }
    String script = new ProjectScript(toolchain, variant).text();
    Path folder =
        folders.get(
            cell.subject().file() + script,
            () -> {
              // A Makefile may write beside its sources, so the cells of one project take turns.
              synchronized (locks.computeIfAbsent(cell.subject().folder(), any -> new Object())) {
                try (Cache.Scratch scratch = cache.scratch()) {
                  return run(cell, script, scratch.folder());
                } catch (IOException e) {
                  throw cache.failure(e);
                }
              }
            });
    return new Cell(
        cell.subject().builtIn(folder), cell.arch(), cell.compiler(), cell.opt(), cell.emulate());
  }

  private Path run(Cell cell, String script, Path out) throws IOException {
    Path file = Files.writeString(out.resolve("build.sh"), script);
    if (!(runner instanceof LocalRunner)) {
      runner.send(ProjectFiles.of(cell));
    }
    runner.send(List.of(file));
    Completed build =
        runner.run(
            "export out=%s; sh -e %s".formatted(Shell.quote(out), Shell.quote(file)), TIME_LIMIT);
    Path made = out.resolve(ProjectScript.FOLDER);
    if (!build.succeeded()) {
      throw new BuildFailure(
          "the build of %s failed:\n%s"
              .formatted(
                  cell.subject().name(),
                  build.lastLines().replace(made.toString(), "$SC_BUILD_DIR")));
    }
    List<Path> products = products(cell, made);
    Fingerprint contents = new Fingerprint();
    for (Path product : products) {
      runner.receive(made.resolve(product));
      contents.add(product.toString()).addContent(made.resolve(product));
    }
    return cache.entry(
        "projects/" + contents.hex(),
        entry -> {
          for (Path product : products) {
            FileUtils.copyFile(made.resolve(product).toFile(), entry.resolve(product).toFile());
          }
        });
  }

  /**
   * The sources that the manifest names, and any header or library, relative to the build's folder.
   */
  private List<Path> products(Cell cell, Path made) {
    String listing =
        runner
            .run(
                "cd %s && find . -xtype f ! -path '*/CMakeFiles/*'".formatted(Shell.quote(made)),
                TIME_LIMIT)
            .output();
    List<Path> all = listing.lines().map(name -> Path.of(name).normalize()).sorted().toList();
    List<Path> named =
        Stream.concat(cell.port().sources().stream(), cell.port().runtimeSources().stream())
            .filter(source -> source.startsWith(Manifest.BUILD_FOLDER))
            .map(Path.of(Manifest.BUILD_FOLDER)::relativize)
            .toList();
    for (Path source : named) {
      if (!all.contains(source)) {
        List<Path> libraries = all.stream().filter(ProjectBuilder::isLibrary).limit(8).toList();
        throw new BuildFailure(
            "the build of %s did not make %s/%s; the libraries there are %s"
                .formatted(cell.subject().name(), Manifest.BUILD_FOLDER, source, libraries));
      }
    }
    return all.stream()
        .filter(
            file ->
                named.contains(file) || isLibrary(file) || file.toString().matches(Inputs.HEADER))
        .toList();
  }

  private static boolean isLibrary(Path file) {
    return Language.isSharedLibrary(file) || file.toString().endsWith(".a");
  }
}
