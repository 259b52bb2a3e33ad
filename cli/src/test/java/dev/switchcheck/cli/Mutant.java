package dev.switchcheck.cli;

import java.util.ArrayList;
import java.util.List;

/**
 * One changed line of a source file.
 *
 * @param file relative to core-native
 * @param line counted from 0
 * @param place the function and the line's text, which stay the same when other lines move
 * @param mutation the change in a few words
 */
record Mutant(String file, int line, String place, String mutation, String replacement) {
  /** Its name in the labels and the saved results. */
  String key() {
    return String.join("\t", file, place, mutation);
  }

  boolean isAssembly() {
    return file.endsWith(".S");
  }

  String applyTo(String source) {
    List<String> lines = new ArrayList<>(source.lines().toList());
    lines.set(line, replacement);
    return String.join("\n", lines) + "\n";
  }
}
