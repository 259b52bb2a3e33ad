package dev.switchcheck.build;

import java.util.List;

/**
 * One way to build a subject. Paths are relative to the harness's native sources.
 *
 * @param folders the program that drives the subject, which is compiled once for all subjects
 * @param companions files that are compiled at the cell's optimisation level
 * @param subjectFlags given to the subject's sources, after the manifest's
 * @param commonFlags given to every compilation and to the link
 * @param keepsObjects whether a check examines the subject's objects
 */
public record Variant(
    List<String> folders,
    List<String> companions,
    List<String> subjectFlags,
    List<String> commonFlags,
    boolean keepsObjects) {
  /** Stands in {@code folders} for the cell's architecture's folder. */
  public static final String ARCH_FOLDER = "arch";

  /** In {@code folders}, becomes a shared library that stands between the subject and libc. */
  static final String CLOCK_FOLDER = "runtime/clock";

  public static final Variant PLAIN =
      new Variant(
          List.of("supervisor", "agent", ARCH_FOLDER),
          List.of("workload/workload.c"),
          List.of(),
          List.of(),
          false);
  public static final Variant FRAME_POINTERS =
      new Variant(
          PLAIN.folders, PLAIN.companions, List.of("-fno-omit-frame-pointer"), List.of(), false);
  public static final Variant EXCEPTIONS =
      new Variant(
          PLAIN.folders,
          List.of("workload/workload.c", "workload/exceptions.cc"),
          List.of(),
          List.of(),
          false);

  public static final Variant RUNTIME =
      new Variant(
          List.of("supervisor", "runtime", CLOCK_FOLDER), List.of(), List.of(), List.of(), false);

  boolean hasClock() {
    return folders.contains(CLOCK_FOLDER);
  }

  boolean needsCxx() {
    return companions.stream().anyMatch(file -> file.endsWith(".cc"));
  }
}
