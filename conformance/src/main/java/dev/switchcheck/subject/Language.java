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
  PREBUILT(".o", ".a");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  Language(String... endings) {
    this.endings = List.of(endings);
  }

  public static Optional<Language> of(Path file) {
    return Stream.of(values())
        .filter(language -> language.endings.stream().anyMatch(file.toString()::endsWith))
        .findFirst();
  }

  static String allEndings() {
    return Stream.of(values()).flatMap(l -> l.endings.stream()).collect(Collectors.joining(" "));
  }
}
