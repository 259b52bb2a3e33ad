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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The docs and the layout agree with the code. */
class ProjectTest {
  private static final Path CHECKOUT = Invocation.CHECKOUT;
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import (?:static )?dev\\.switchcheck\\.(?:[a-z]+\\.)*([a-z]+)\\.[A-Z]");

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
    Map<String, Set<String>> imports = new TreeMap<>();
    for (String module : List.of("conformance", "properties", "cli")) {
      for (Path file : files(module + "/src/main/java", ".java")) {
        String own = file.getParent().getFileName().toString();
        Set<String> used = imports.computeIfAbsent(own, name -> new TreeSet<>());
        IMPORT.matcher(Files.readString(file)).results().forEach(each -> used.add(each.group(1)));
        used.remove(own);
      }
    }
    assertThat(imports.get("cli")).contains("run");

    // What is left after taking away every package that imports nothing left is a cycle.
    for (int rounds = imports.size(); rounds > 0; rounds--) {
      imports.values().removeIf(used -> Collections.disjoint(used, imports.keySet()));
    }
    assertThat(imports).isEmpty();
  }

  private static List<Path> files(String folder, String ending) throws IOException {
    try (Stream<Path> tree = Files.walk(CHECKOUT.resolve(folder))) {
      return tree.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
