package dev.switchcheck.report;

import static dev.switchcheck.report.Examples.pass;
import static dev.switchcheck.report.Examples.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The porting checklist is the documented one, and ticks only what was proved. */
class ChecklistTest {
  private static final String FIRST = "] " + Checklist.ITEMS.get(0).text();

  private static String render(Result... results) {
    return new Checklist(Examples.CATALOGUE).render(Examples.run(results));
  }

  @Test
  void itIsTheTableInTheDocs() throws IOException {
    assertThat(Files.readString(Path.of(System.getProperty("checkout"), "CONTRIBUTING.md")))
        .contains(
            Checklist.ITEMS.stream()
                    .map(item -> "| " + item.text() + " | `" + item.checks() + "` |\n")
                    .reduce("| Item | Proved by |\n|---|---|\n", String::concat)
                + "\n");
  }

  @Test
  void everyItemNamesChecksThatExist() {
    assertThat(Checklist.ITEMS.stream().flatMap(Checklist.Item::globs))
        .allMatch(glob -> glob.objection(Catalog.IDS).isEmpty());
  }

  @ParameterizedTest
  @CsvSource({
    "PASS,x",
    "UNSUPPORTED,x",
    "FAIL,' '",
    "WARN,' '",
    "KNOWN_FAILURE,' '",
    "SKIPPED,' '",
    "ERROR,' '"
  })
  void aTickTakesEveryCheckThatApplies(Status other, String tick) {
    assertThat(
            render(
                pass("riscv64", "schedule.order"),
                result("riscv64", "schedule.argument", other, "")))
        .contains("[" + tick + FIRST);
  }

  @Test
  void whatDidNotRunIsNotTicked() {
    assertThat(
            render(
                pass("riscv64", "schedule.order"),
                pass("x86_64", "schedule.argument"),
                result("x86_64", "registers.float", Status.UNSUPPORTED, "")))
        .doesNotContain("[x]")
        .containsSubsequence(
            "mylib on riscv64",
            "not run: schedule.argument",
            "mylib on x86_64",
            "not run: schedule.order",
            "unsupported: registers.float");
  }
}
