package dev.switchcheck.build;

import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Optimisation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One way to build a subject. Paths are relative to the harness's native sources.
 *
 * @param folders the program that drives the subject, which is compiled once for all subjects
 * @param companions files that are compiled once for each optimisation level
 * @param subjectFlags given to the subject's sources, after the manifest's
 * @param commonFlags given to every compilation and to the link
 */
public record Variant(
    List<String> folders,
    List<String> companions,
    List<String> subjectFlags,
    List<String> commonFlags) {
  /** Stands in {@code folders} for the cell's architecture's folder. */
  public static final String ARCH_FOLDER = "arch";

  /**
   * The agent's malloc. It is linked last, from an archive, so that a subject's own comes first.
   */
  static final String HEAP_SOURCE = "allocator/malloc.c";

  /** In {@code folders}, becomes a shared library that stands between the subject and libc. */
  static final String CLOCK_FOLDER = "runtime/clock";

  public static final Variant PLAIN =
      of(List.of("supervisor", "agent", ARCH_FOLDER), "workload/workload.c");
  public static final Variant FRAME_POINTERS =
      PLAIN.withSubjectFlags(List.of("-fno-omit-frame-pointer"));
  public static final Variant EXCEPTIONS = PLAIN.withCompanions("workload/exceptions.cc");
  public static final Variant RUNTIME = of(List.of("supervisor", "runtime", CLOCK_FOLDER));

  public static Variant of(List<String> folders, String... companions) {
    return new Variant(folders, List.of(companions), List.of(), List.of());
  }

  public Variant withCompanions(String... more) {
    return new Variant(
        folders,
        Stream.concat(companions.stream(), Stream.of(more)).toList(),
        subjectFlags,
        commonFlags);
  }

  public Variant withSubjectFlags(List<String> flags) {
    return new Variant(folders, companions, flags, commonFlags);
  }

  public Variant withCommonFlags(List<String> flags) {
    return new Variant(folders, companions, subjectFlags, flags);
  }

  List<String> companions(Optimisation opt) {
    return opt.sanitized() && hasHeap()
        ? withCompanions("workload/sanitized.c").companions
        : companions;
  }

  boolean hasHeap() {
    return folders.contains("agent");
  }

  /** The subject's sources, in groups that are compiled apart so that variants can share them. */
  public List<List<Path>> sourceGroups(Manifest.Port port) {
    List<Path> more =
        port.runtimeSources().stream().filter(file -> !port.sources().contains(file)).toList();
    return hasClock() ? List.of(port.sources(), more) : List.of(port.sources());
  }

  boolean hasClock() {
    return folders.contains(CLOCK_FOLDER);
  }

  public boolean needsCxx() {
    return companions.stream().anyMatch(file -> file.endsWith(".cc"));
  }
}
