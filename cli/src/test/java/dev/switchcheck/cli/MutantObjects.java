package dev.switchcheck.cli;

import dev.switchcheck.build.BuildFailure;
import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Toolchain;
import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Hardening;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns a copy of swco into prebuilt objects, and compiles again only what a mutant changes. */
final class MutantObjects {
  /** Without these, C accepts a missing return and arguments of the wrong type. */
  private static final List<String> ERRORS =
      List.of(
          "-Werror=return-type", "-Werror=incompatible-pointer-types", "-Werror=int-conversion");

  /** It stays a source, because a claim counts in an assembly file. */
  static final Path GCS_CLAIM = Invocation.CHECKOUT.resolve("cli/src/test/resources/gcs_claim.S");

  private final Builder builder;
  private final Path include;
  private final Path folder;
  private final Map<List<Object>, Compiled> originals = new HashMap<>();
  private final Map<List<Object>, Compiled> mutated = new HashMap<>();
  private Optional<Path> changed = Optional.empty();
  private int count;

  private record Compiled(Path object, List<Path> read) {}

  MutantObjects(Builder builder, Path include, Path folder) {
    this.builder = builder;
    this.include = include;
    this.folder = folder;
  }

  /** Says which file differs from the original from now on, if any does. */
  void changed(Optional<Path> file) {
    changed = file;
    mutated.clear();
  }

  /** Only assembly has code for hardened builds alone. */
  String fingerprint(Cell cell, boolean alsoHardened) {
    Fingerprint all = new Fingerprint();
    for (boolean hardened : alsoHardened ? List.of(false, true) : List.of(false)) {
      Manifest.Port port = prebuilt(cell, hardened).port();
      Stream.concat(port.sources().stream(), port.runtimeSources().stream())
          .forEach(all::addContent);
    }
    return all.hex();
  }

  /**
   * The cell with objects for sources. Some checks add flags to a subject's sources, which does
   * nothing to an object, so these get {@code hardened} objects that have all such flags.
   */
  Cell prebuilt(Cell cell, boolean hardened) {
    Manifest subject = cell.subject();
    Manifest.Port port = cell.port();
    Manifest.Port objects =
        new Manifest.Port(
            List.of(),
            List.of(),
            port.sources().stream().map(source -> object(cell, source, hardened)).toList(),
            port.runtimeSources().stream().map(source -> object(cell, source, hardened)).toList(),
            port.includeDirs(),
            port.cflags(),
            port.cxxflags(),
            port.ldflags(),
            port.packages(),
            port.required(),
            port.knownFailures(),
            port.cc(),
            port.cxx(),
            port.qemu());
    Manifest copy =
        new Manifest(
            subject.file(),
            subject.name(),
            subject.archs(),
            subject.withTables(),
            subject.maxNesting(),
            subject.migration(),
            subject.maxStackSize(),
            subject.fpControlPerThread(),
            Map.of(cell.arch().name(), objects));
    return new Cell(copy, cell.arch(), cell.compiler(), cell.opt(), cell.emulate());
  }

  private Path object(Cell cell, Path source, boolean hardened) {
    if (source.equals(GCS_CLAIM)) {
      return source;
    }
    // The hardened checks do not link the runtime.
    boolean flagged = hardened && cell.port().sources().contains(source);
    List<Object> key = List.of(cell.arch().name(), cell.opt(), source, flagged);
    if (changed.isEmpty()) {
      return originals.computeIfAbsent(key, any -> compile(cell, source, flagged)).object();
    }
    Compiled original = originals.get(key);
    return original.read().contains(changed.get())
        ? mutated.computeIfAbsent(key, any -> compile(cell, source, flagged)).object()
        : original.object();
  }

  private Compiled compile(Cell cell, Path source, boolean hardened) {
    Path object = folder.resolve(count++ + ".o");
    Path headers = folder.resolve("headers.d");
    List<String> command = new ArrayList<>(builder.toolchain(cell).cc());
    command.addAll(cell.opt().flags());
    command.addAll(ERRORS);
    command.addAll(List.of(Toolchain.UNWIND_TABLES, "-I" + include));
    cell.port().includeDirs().forEach(each -> command.add("-I" + each));
    command.addAll(cell.port().cflags());
    if (hardened) {
      command.add("-fno-omit-frame-pointer");
      cell.arch().hardening().notes().map(Hardening.Notes::flag).ifPresent(command::add);
    }
    command.addAll(List.of("-MMD", "-MF", headers.toString(), "-c", source.toString()));
    command.addAll(List.of("-o", object.toString()));
    Completed run = builder.runner().run(Shell.join(command), Duration.ofMinutes(5));
    if (!run.succeeded()) {
      throw new BuildFailure(source + " does not build:\n" + run.firstLines());
    }
    return new Compiled(
        object,
        Stream.of(TextFiles.read(headers).split("(?<!\\\\)\\s+"))
            .map(name -> Path.of(name.replace("\\ ", " ")).normalize())
            .toList());
  }
}
