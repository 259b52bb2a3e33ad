package dev.switchcheck.subject;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;

/** Reads and checks a manifest, given the ids of all checks. */
public record ManifestReader(Collection<String> checkIds) {
  private static final String KNOWN_FAILURES = "known-failures";
  private static final List<String> PORT_KEYS =
      List.of(
          "sources",
          "runtime-sources",
          "include-dirs",
          "cflags",
          "cxxflags",
          "ldflags",
          "packages",
          "require",
          KNOWN_FAILURES);
  private static final List<String> TOP_KEYS =
      List.of("name", "archs", "max-nesting", "migration", "arch");
  private static final List<String> TOOL_KEYS = List.of("cc", "cxx", "qemu");
  private static final Pattern PACKAGE = Pattern.compile("[a-z0-9][a-z0-9+.-]+");
  private static final Pattern NAME = Pattern.compile("\\P{Cc}{1,100}");

  public Manifest read(Path file) {
    String text = TextFiles.read(file);
    TomlParseResult toml = Toml.parse(text);
    Section top = new Section(file, text.lines().toList(), toml);
    if (toml.hasErrors()) {
      TomlParseError error = toml.errors().get(0);
      throw top.refuse(error.position().line(), "not valid TOML: " + error.getMessage());
    }
    top.allowOnly(concat(TOP_KEYS, PORT_KEYS), TOOL_KEYS, "under [arch.NAME]");
    String name = name(top);
    Map<Architecture, List<Section>> sections = archSections(top);
    if (top.entries("sources").isEmpty()) {
      throw top.refuse(
          top.lineOf("sources"), "\"sources\" is needed, as in sources = [\"adapter.c\"]");
    }
    Map<String, Manifest.Port> ports = new HashMap<>();
    sections.forEach((arch, parts) -> ports.put(arch.name(), port(parts)));
    return new Manifest(
        file.toAbsolutePath().normalize(),
        name,
        top.entries("archs").stream().map(e -> arch(top, e.text(), e.line())).distinct().toList(),
        maxNesting(top),
        top.value("migration", Boolean.class, "true or false").orElse(false),
        ports);
  }

  private static String name(Section top) {
    String name =
        top.value("name", String.class, "a string")
            .orElseThrow(() -> top.refuse(1, "\"name\" is needed, as in name = \"mylib\""))
            .strip();
    if (!NAME.matcher(name).matches()) {
      throw top.refuse(top.lineOf("name"), "\"name\" must be 1 to 100 printable characters");
    }
    return name;
  }

  private static int maxNesting(Section top) {
    long nesting = top.value("max-nesting", Long.class, "a whole number").orElse(1L);
    if (nesting < 1) {
      throw top.refuse(top.lineOf("max-nesting"), "\"max-nesting\" must be 1 or more");
    }
    return (int) Math.min(nesting, Integer.MAX_VALUE);
  }

  private static Architecture arch(Section section, String name, int line) {
    return Architectures.find(name)
        .orElseThrow(() -> section.refuse(line, Architectures.unknown(name)));
  }

  private static Map<Architecture, List<Section>> archSections(Section top) {
    Map<Architecture, List<Section>> sections = new LinkedHashMap<>();
    Architectures.ALL.forEach(arch -> sections.put(arch, List.of(top)));
    for (Section all : top.section("arch").stream().toList()) {
      for (String key : all.keys()) {
        Architecture arch = arch(all, key, all.lineOf(key));
        Section own = all.section(key).orElseThrow();
        own.allowOnly(concat(PORT_KEYS, TOOL_KEYS), TOP_KEYS, "at the top, above every [table]");
        sections.merge(arch, List.of(own), ManifestReader::concat);
      }
    }
    return sections;
  }

  private Manifest.Port port(List<Section> parts) {
    Map<CheckGlob, String> known = new LinkedHashMap<>();
    parts.forEach(part -> part.section(KNOWN_FAILURES).ifPresent(s -> readKnown(s, "", known)));
    Section last = parts.get(parts.size() - 1);
    return new Manifest.Port(
        files(parts, "sources"),
        files(parts, "runtime-sources"),
        list(parts, "include-dirs", ManifestReader::includeDir),
        list(parts, "cflags", (section, entry) -> entry.text()),
        list(parts, "cxxflags", (section, entry) -> entry.text()),
        list(parts, "ldflags", (section, entry) -> entry.text()),
        list(parts, "packages", ManifestReader::debianPackage),
        list(parts, "require", this::glob),
        known,
        last.command("cc"),
        last.command("cxx"),
        last.command("qemu"));
  }

  private static List<Path> files(List<Section> parts, String key) {
    return list(parts, key, ManifestReader::sources).stream()
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private static <T> List<T> list(
      List<Section> parts, String key, BiFunction<Section, Section.Entry, T> reader) {
    return parts.stream()
        .flatMap(part -> part.entries(key).stream().map(entry -> reader.apply(part, entry)))
        .toList();
  }

  private void readKnown(Section section, String prefix, Map<CheckGlob, String> known) {
    for (String key : section.keys()) {
      int line = section.lineOf(key);
      if (section.table().isTable(List.of(key))) {
        // TOML reads an unquoted id, which has a dot, as a table within a table.
        readKnown(section.section(key).orElseThrow(), prefix + key + ".", known);
      } else if (TOP_KEYS.contains(key) || PORT_KEYS.contains(key)) {
        throw section.refuse(line, "\"" + key + "\" belongs above [" + KNOWN_FAILURES + "]");
      } else {
        known.put(
            glob(section, new Section.Entry(prefix + key, line)),
            section.value(key, String.class, "a string that gives the reason").orElseThrow());
      }
    }
  }

  private CheckGlob glob(Section section, Section.Entry entry) {
    CheckGlob glob = new CheckGlob(entry.text());
    Optional<String> objection = glob.objection(checkIds);
    if (objection.isPresent()) {
      throw section.refuse(entry.line(), objection.get());
    }
    return glob;
  }

  private static List<Path> sources(Section section, Section.Entry entry) {
    String quoted = "\"" + entry.text() + "\"";
    List<Path> files;
    try {
      files = SourceGlob.expand(folder(section), entry.text());
    } catch (PatternSyntaxException e) {
      throw section.refuse(entry.line(), quoted + " is not a valid glob: " + e.getDescription());
    } catch (IOException e) {
      throw section.refuse(entry.line(), Problem.cannot("search for " + quoted, e).toString());
    }
    if (files.isEmpty()) {
      String hint =
          Names.nearest(entry.text(), SourceGlob.neighbours(folder(section), entry.text()));
      throw section.refuse(
          entry.line(), quoted + " matches no file from " + folder(section) + hint);
    }
    List<Path> sources = files.stream().filter(file -> Language.of(file).isPresent()).toList();
    if (sources.isEmpty()) {
      throw section.refuse(
          entry.line(), quoted + " matches no source; one ends in " + Language.allEndings());
    }
    return sources;
  }

  private static Path includeDir(Section section, Section.Entry entry) {
    Path folder = folder(section).resolve(entry.text()).normalize();
    if (!Files.isDirectory(folder)) {
      throw section.refuse(entry.line(), "\"" + entry.text() + "\" is not a folder: " + folder);
    }
    return folder;
  }

  private static String debianPackage(Section section, Section.Entry entry) {
    if (!PACKAGE.matcher(entry.text()).matches()) {
      throw section.refuse(entry.line(), "\"" + entry.text() + "\" is not a Debian package's name");
    }
    return entry.text();
  }

  private static Path folder(Section section) {
    return section.file().toAbsolutePath().resolveSibling(".").normalize();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
