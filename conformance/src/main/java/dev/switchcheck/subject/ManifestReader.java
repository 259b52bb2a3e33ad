package dev.switchcheck.subject;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;

/** Reads and checks a manifest, given the ids of all checks. */
public record ManifestReader(Collection<String> checkIds) {
  private static final String KNOWN_FAILURES = "known-failures";
  private static final List<String> PORT_KEYS =
      concat(
          List.of("sources", "runtime-sources", "include-dirs", "cflags", "cxxflags", "ldflags"),
          List.of("build", "build-packages", "packages", "require", KNOWN_FAILURES));
  private static final List<String> TOP_KEYS =
      List.of("name", "archs", "max-nesting", "max-stack-size", "fp-control", "migration", "arch");
  private static final List<String> TOOL_KEYS = List.of("cc", "cxx", "qemu");
  private static final int LEAST_MAX_STACK_SIZE = 16 * 1024;
  private static final List<String> KNOWN_FAILURE_KEYS = List.of("reason", "opt", "compiler");
  private static final Pattern PACKAGE = Pattern.compile("[a-z0-9][a-z0-9+.-]+");
  private static final Pattern NAME = Pattern.compile("\\P{Cc}{1,100}");

  public Manifest read(Path file) {
    String text = TextFiles.read(file);
    TomlLimits.require(file, text);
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
        Set.copyOf(
            Architectures.ALL.stream()
                .filter(arch -> sections.getOrDefault(arch, List.of()).size() > 1)
                .toList()),
        number(top, "max-nesting", 1, 1),
        top.value("migration", Boolean.class, "true or false").orElse(false),
        number(top, "max-stack-size", LEAST_MAX_STACK_SIZE, Integer.MAX_VALUE),
        fpControlPerThread(top),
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

  private static int number(Section top, String key, int least, int usual) {
    long number = top.value(key, Long.class, "a whole number").orElse((long) usual);
    if (number < least) {
      throw top.refuse(top.lineOf(key), "\"" + key + "\" must be " + least + " or more");
    }
    return (int) Math.min(number, Integer.MAX_VALUE);
  }

  private static boolean fpControlPerThread(Section top) {
    String scope = top.value("fp-control", String.class, "a string").orElse("per-coroutine");
    List<String> scopes = List.of("per-coroutine", "per-thread");
    return top.parse(
            new Section.Entry(scope, top.lineOf("fp-control")),
            text -> Names.choose("fp-control", text, scopes))
        .equals("per-thread");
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
    List<KnownFailure> known = new ArrayList<>();
    parts.forEach(part -> part.section(KNOWN_FAILURES).ifPresent(s -> readKnown(s, "", known)));
    Section last = parts.get(parts.size() - 1);
    List<String> build = list(parts, "build", (section, entry) -> entry.text());
    PathEntries paths = new PathEntries(parts.get(0), !build.isEmpty());
    return new Manifest.Port(
        build,
        list(parts, "build-packages", ManifestReader::debianPackage),
        files(parts, "sources", paths),
        files(parts, "runtime-sources", paths),
        list(parts, "include-dirs", paths::includeDir),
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

  private static List<Path> files(List<Section> parts, String key, PathEntries paths) {
    return list(parts, key, paths::sources).stream().flatMap(List::stream).distinct().toList();
  }

  private static <T> List<T> list(
      List<Section> parts, String key, BiFunction<Section, Section.Entry, T> reader) {
    return parts.stream()
        .flatMap(part -> part.entries(key).stream().map(entry -> reader.apply(part, entry)))
        .toList();
  }

  private void readKnown(Section section, String prefix, List<KnownFailure> known) {
    for (String key : section.keys()) {
      int line = section.lineOf(key);
      Optional<Section> table =
          section.table().isTable(List.of(key)) ? section.section(key) : Optional.empty();
      if (table.isPresent() && table.get().keys().stream().anyMatch(KNOWN_FAILURE_KEYS::contains)) {
        known.add(
            limitedEntry(table.get(), glob(section, new Section.Entry(prefix + key, line)), line));
      } else if (table.isPresent()) {
        // TOML reads an unquoted id, which has a dot, as a table within a table.
        readKnown(table.get(), prefix + key + ".", known);
      } else if (TOP_KEYS.contains(key) || PORT_KEYS.contains(key)) {
        throw section.refuse(line, "\"" + key + "\" belongs above [" + KNOWN_FAILURES + "]");
      } else {
        CheckGlob checks = glob(section, new Section.Entry(prefix + key, line));
        section.value(key, String.class, "a string that gives the reason");
        known.add(new KnownFailure(checks, List.of(), List.of()));
      }
    }
  }

  private static KnownFailure limitedEntry(Section entry, CheckGlob checks, int line) {
    entry.allowOnly(KNOWN_FAILURE_KEYS, List.of(), "");
    if (entry.value("reason", String.class, "a string").isEmpty()) {
      throw entry.refuse(line, "\"reason\" is needed, as in reason = \"why it fails\"");
    }
    return new KnownFailure(
        checks,
        entry.entries("compiler").stream().map(each -> entry.parse(each, Compiler::named)).toList(),
        entry.entries("opt").stream().map(each -> entry.parse(each, Optimisation::named)).toList());
  }

  private CheckGlob glob(Section section, Section.Entry entry) {
    CheckGlob glob = new CheckGlob(entry.text());
    Optional<String> objection = glob.objection(checkIds);
    if (objection.isPresent()) {
      throw section.refuse(entry.line(), objection.get());
    }
    return glob;
  }

  private static String debianPackage(Section section, Section.Entry entry) {
    if (!PACKAGE.matcher(entry.text()).matches()) {
      throw section.refuse(entry.line(), "\"" + entry.text() + "\" is not a Debian package's name");
    }
    return entry.text();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
