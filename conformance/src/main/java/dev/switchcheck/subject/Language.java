package dev.switchcheck.subject;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What kind of source a file is, by its ending. */
public enum Language {
  C(".c"),
  CXX(".cc", ".cpp", ".cxx"),
  ASSEMBLY(".s", ".S"),
  PREBUILT(".o", ".a", ".so");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  Language(String... endings) {
    this.endings = List.of(endings);
  }

  public static Optional<Language> of(Path file) {
    return Stream.of(values())
        .filter(language -> language.endings.stream().anyMatch(withoutVersion(file)::endsWith))
        .findFirst();
  }

  public static boolean isSharedLibrary(Path file) {
    return withoutVersion(file).endsWith(".so");
  }

  /** libfoo.so for libfoo.so.1.2. */
  public static String withoutVersion(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("\\.so(\\.[0-9]+)+$", ".so");
  }

  static String allEndings() {
    return Stream.of(values()).flatMap(l -> l.endings.stream()).collect(Collectors.joining(" "));
  }

  public boolean isAmong(List<Path> sources) {
    return sources.stream().anyMatch(source -> of(source).orElseThrow() == this);
  }
}
