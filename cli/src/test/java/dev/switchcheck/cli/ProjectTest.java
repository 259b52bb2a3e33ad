package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The docs and the layout agree with the code. */
class ProjectTest {
  private static final Path CHECKOUT = Invocation.CHECKOUT;
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");
  private static final Pattern TYPE =
      Pattern.compile("(?m)^ *(?:\\w+ )*(?:class|record|enum|@?interface) ([A-Z]\\w*)");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import (?:static )?dev\\.switchcheck\\.([a-z.]+)\\.[A-Z]");

  @Test
  void theDocsListEveryCheck() {
    assertThat(CHECKOUT.resolve("docs/checks.md"))
        .content()
        .contains(Invocation.of("list", "--markdown").out());
  }

  @Test
  void everyLinkInTheDocsLeadsSomewhere() throws IOException {
    List<Path> pages = new ArrayList<>(files("docs", ".md"));
    pages.addAll(List.of(CHECKOUT.resolve("README.md"), CHECKOUT.resolve("CONTRIBUTING.md")));
    for (Path page : pages) {
      assertThat(LINK.matcher(Files.readString(page)).results().map(link -> link.group(1)))
          .as(page.toString())
          .allSatisfy(target -> assertThat(page.resolveSibling(target)).exists());
    }
  }

  @Test
  void packagesFormNoCycle() throws IOException {
    Map<String, Set<String>> imports = imports(name -> name);

    assertThat(imports.get("switching")).contains("switching.rules");
    assertThat(cycles(imports)).isEmpty();
  }

  @Test
  void packagesFormNoCycleThroughTheirSubPackages() throws IOException {
    // host.docker counts as host, so it may not use a package that uses host.
    assertThat(cycles(imports(name -> name.replaceFirst("\\..*", "")))).isEmpty();
  }

  @Test
  void aCycleIsFound() {
    assertThat(cycles(Map.of("a", Set.of("b.c"), "b.c", Set.of("a"), "d", Set.of())))
        .containsOnly("a", "b.c");
  }

  @Test
  void onlyEntryPointsUseTheRenderers() throws IOException {
    Map<String, Set<String>> imports = imports(name -> name);
    imports.values().removeIf(used -> !used.contains("report"));

    assertThat(imports).containsOnlyKeys("cli", "junit");
  }

  @Test
  void noTwoTypesShareAName() throws IOException {
    List<String> names = new ArrayList<>();
    for (Path file : mainSources()) {
      TYPE.matcher(Files.readString(file)).results().forEach(type -> names.add(type.group(1)));
    }
    assertThat(names).contains("Search", "Reason").doesNotHaveDuplicates();
  }

  private static Map<String, Set<String>> imports(UnaryOperator<String> grouping)
      throws IOException {
    Map<String, Set<String>> imports = new TreeMap<>();
    for (Path file : mainSources()) {
      String own =
          grouping.apply(
              file.getParent()
                  .toString()
                  .replaceFirst(".*/dev/switchcheck/", "")
                  .replace('/', '.'));
      Set<String> used = imports.computeIfAbsent(own, name -> new TreeSet<>());
      IMPORT
          .matcher(Files.readString(file))
          .results()
          .forEach(each -> used.add(grouping.apply(each.group(1))));
      used.remove(own);
    }
    return imports;
  }

  /** What is left after taking away every package that imports nothing that is left. */
  private static Set<String> cycles(Map<String, Set<String>> imports) {
    Map<String, Set<String>> left = new TreeMap<>(imports);
    for (int rounds = left.size(); rounds > 0; rounds--) {
      left.values().removeIf(used -> Collections.disjoint(used, left.keySet()));
    }
    return left.keySet();
  }

  private static List<Path> mainSources() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String module : List.of("conformance", "properties", "cli")) {
      sources.addAll(files(module + "/src/main/java", ".java"));
    }
    return sources;
  }

  private static List<Path> files(String folder, String ending) throws IOException {
    try (Stream<Path> tree = Files.walk(CHECKOUT.resolve(folder))) {
      return tree.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
