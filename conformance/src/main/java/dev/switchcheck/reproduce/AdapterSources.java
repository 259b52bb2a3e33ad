package dev.switchcheck.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architectures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The source files that define a subject's adapter, which an emitted program holds as they are. */
record AdapterSources(Map<Path, String> texts) {
  /** Begins the part of a program that its commands copy into switchcheck.h. */
  static final String INTERFACE_START = "#include <stddef.h> /* switchcheck.h";

  private static final int MOST_MEBIBYTES = 64;
  private static final int WIDTH = 120;
  private static final Pattern DEFINITION =
      Pattern.compile("[\\w*]\\s*\\bsc_\\w+\\s*\\([^;{}()]*\\)\\s*\\{");
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(?m)^(?:#define (SC_CONTEXT_BYTES) .*|(?:void|int|long) \\*?(sc_\\w+)\\(.*;|struct (pollfd);)$");

  static AdapterSources among(List<Path> sources) {
    Map<Path, String> texts = new LinkedHashMap<>();
    for (Path source : sources) {
      Language language = Language.of(source).orElseThrow();
      if ((language == Language.C || language == Language.CXX)
          && !source.startsWith(Manifest.BUILD_FOLDER)) {
        String text = read(source);
        if (DEFINITION.matcher(text).find()) {
          texts.put(source, text);
        }
      }
    }
    return new AdapterSources(texts);
  }

  private static String read(Path source) {
    try {
      return new String(TextFiles.bytes(source, MOST_MEBIBYTES), UTF_8)
          .replace("\uFEFF", "")
          .lines()
          .collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw Problem.cannot("read " + source, e);
    }
  }

  /** As much of switchcheck.h as the adapter and this code use, in few lines. */
  String interfaceFor(String code, boolean forCxx) {
    Set<String> used = Helpers.names(code + String.join("\n", texts.values()));
    List<String> lines = new ArrayList<>(List.of(INTERFACE_START + ", down to the blank line */"));
    List<String> declarations = new ArrayList<>(List.of("typedef void (*sc_entry)(void *);"));
    DECLARATION
        .matcher(Architectures.nativeSource("../include/switchcheck.h"))
        .results()
        .filter(
            found -> IntStream.rangeClosed(1, 3).mapToObj(found::group).anyMatch(used::contains))
        .forEach(
            found ->
                (found.group(1) != null ? lines : declarations)
                    .add(
                        found
                            .group()
                            .replaceAll("(?<=[ *])\\w+(?=[,)])", "")
                            .replaceAll(" (?=[,)])", "")));
    if (forCxx) {
      lines.add("#include <sys/cdefs.h>");
      declarations.add(0, "__BEGIN_DECLS");
      declarations.add("__END_DECLS");
    }
    String line = "";
    for (String declaration : declarations) {
      if (line.length() + declaration.length() >= WIDTH) {
        lines.add(line);
        line = "";
      }
      line = (line + " " + declaration).strip();
    }
    lines.add(line);
    return String.join("\n", lines);
  }
}
