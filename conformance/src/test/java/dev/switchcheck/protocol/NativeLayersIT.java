package dev.switchcheck.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.protocol.NativeTools.ToolResult;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The native files of one program do not use each other's symbols in a circle. */
class NativeLayersIT {
  private static final Architecture ANY = Architectures.ALL.get(0);

  /** The only symbols that a lower layer may take from a higher one, and where it lives. */
  private static final Map<String, String> CALL_BACKS =
      Map.of(
          "sca_features", "supervisor/",
          "sca_prepare", "supervisor/",
          "sca_serve", "supervisor/",
          "sca_explain_fault", "supervisor/",
          "sca_serve_protected", "supervisor/",
          "sca_departing", "arch/",
          "sca_arrived", "arch/",
          "sca_entered", "arch/");

  private record ObjectSymbols(String file, Set<String> defined, Set<String> used) {}

  @TempDir private Path folder;
  private final Map<String, List<ObjectSymbols>> compiled = new HashMap<>();

  @Test
  void noProgramHasACycle() throws IOException, InterruptedException {
    assertNoCycle(ANY, "supervisor", "runtime");
    assertNoCycle(ANY, "supervisor", "bench");
    for (Architecture arch : Architectures.ALL) {
      assertNoCycle(
          arch, "supervisor", "agent", "allocator", "workload", "hardening", "arch/" + arch);
    }
  }

  @Test
  void aCycleIsFoundAndNamed() throws IOException, InterruptedException {
    Files.writeString(folder.resolve("a.c"), "int b(void); int a(void) { return b(); }");
    Files.writeString(folder.resolve("b.c"), "extern int c; int b(void) { return c; }");
    // A call-back is excused only in the layer that it is stated for.
    Files.writeString(
        folder.resolve("c.c"), "int c, sca_serve(void); int d(void) { return sca_serve(); }");
    Files.writeString(folder.resolve("d.c"), "int a(void); int sca_serve(void) { return a(); }");
    List<ObjectSymbols> files = compile(ANY, folder, "");

    assertThat(cycle(files))
        .containsExactly("a.c uses b", "b.c uses c", "c.c uses sca_serve", "d.c uses a");
    assertThat(cycle(files.subList(0, 3))).isEmpty();
  }

  /** Portable folders are compiled for one architecture only, which saves most of the time. */
  private void assertNoCycle(Architecture arch, String... layers)
      throws IOException, InterruptedException {
    List<ObjectSymbols> files = new ArrayList<>();
    for (String layer : layers) {
      if (!compiled.containsKey(layer)) {
        compiled.put(
            layer, compile(layer.startsWith("arch/") ? arch : ANY, NativeTools.SOURCES, layer));
      }
      files.addAll(compiled.get(layer));
    }
    assertThat(cycle(files)).as("a cycle in %s", List.of(layers)).isEmpty();
  }

  private List<ObjectSymbols> compile(Architecture arch, Path root, String layer)
      throws IOException, InterruptedException {
    NativeTools tools = new NativeTools(arch, folder);
    List<Path> sources;
    try (Stream<Path> all = Files.walk(root.resolve(layer))) {
      sources =
          all.filter(file -> file.toString().matches(".*\\.[cS]"))
              .filter(file -> !root.relativize(file).startsWith("hardening/arch"))
              .sorted()
              .toList();
    }
    assertThat(sources).as(layer).isNotEmpty();
    List<ObjectSymbols> files = new ArrayList<>();
    for (Path source : sources) {
      ToolResult gcc = tools.gcc("-c", source.toString(), "-o", "file.o");
      assertThat(gcc.status()).as(gcc.output()).isZero();
      ToolResult nm = tools.run("nm", List.of("--extern-only", "--portability", "file.o"));
      assertThat(nm.status()).as(nm.output()).isZero();
      ObjectSymbols symbols =
          new ObjectSymbols(root.relativize(source).toString(), new HashSet<>(), new HashSet<>());
      for (String line : nm.output().lines().toList()) {
        List<String> fields = List.of(line.split(" "));
        (fields.get(1).matches("[Uvw]") ? symbols.used() : symbols.defined()).add(fields.get(0));
      }
      symbols
          .used()
          .removeIf(
              name ->
                  CALL_BACKS.containsKey(name) && symbols.file().startsWith(CALL_BACKS.get(name)));
      files.add(symbols);
    }
    return files;
  }

  /** The links of one cycle, or none. */
  private static List<String> cycle(List<ObjectSymbols> files) {
    List<ObjectSymbols> left = new ArrayList<>(files);
    for (int pass = 0; pass < files.size(); pass++) {
      List<ObjectSymbols> before = List.copyOf(left);
      left.removeIf(file -> before.stream().allMatch(other -> uses(file, other).isEmpty()));
    }
    if (left.isEmpty()) {
      return List.of();
    }
    // Each file that is left uses another, so any walk among them comes back on itself.
    List<ObjectSymbols> walked = new ArrayList<>();
    List<String> links = new ArrayList<>();
    ObjectSymbols next = left.get(0);
    while (!walked.contains(next)) {
      ObjectSymbols file = next;
      next = left.stream().filter(other -> !uses(file, other).isEmpty()).findFirst().orElseThrow();
      walked.add(file);
      links.add(file.file() + " uses " + String.join(", ", uses(file, next)));
    }
    return links.subList(walked.indexOf(next), links.size());
  }

  private static List<String> uses(ObjectSymbols user, ObjectSymbols owner) {
    return user.used().stream().filter(owner.defined()::contains).sorted().toList();
  }
}
