package dev.switchcheck.report;

import static dev.switchcheck.report.Examples.breach;
import static dev.switchcheck.report.Examples.pass;
import static dev.switchcheck.report.Examples.result;
import static dev.switchcheck.report.Examples.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.Specificity;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the terminal shows, folds and leaves out. */
class TerminalReportTest {
  private static String render(Result... results) {
    return new TerminalReport(Path.of("my out"))
        .render(new ReportOutline(run(results), Examples.CATALOGUE));
  }

  @Test
  void successIsAMatrixAndOneLine() {
    assertThat(
            render(
                pass("x86_64", "schedule.order"),
                pass("x86_64", "schedule.argument"),
                result("x86_64", "registers.float", Status.UNSUPPORTED, "there are none"),
                pass("aarch64", "schedule.order"),
                pass("aarch64", "schedule.argument"),
                pass("aarch64", "registers.float")))
        .isEqualTo(
            """
            mylib gcc -O2    x86_64  aarch64
            schedule (2)     ok      ok
            registers.float  n/a     ok

            5 pass, 1 unsupported; seed 42
            """);
  }

  @Test
  void aLeakIsToldOnceThoughItsSizeDiffersBetweenTargets() {
    String leak = "each round leaks about %d bytes of heap";
    assertThat(
            render(
                breach(
                    "x86_64", "stack.leaks", Status.WARN, Specificity.EXACT, leak.formatted(160)),
                breach("i386", "stack.leaks", Status.WARN, Specificity.EXACT, leak.formatted(76))))
        .containsOnlyOnce("each round leaks")
        .contains("the same in i386 gcc -O2");
  }

  @Test
  void oneFaultIsToldOnceByItsMostSpecificCheck() {
    String text =
        render(
            breach(
                "x86_64",
                "schedule.order",
                Status.FAIL,
                Specificity.LIKELY,
                "crashed",
                "registers.float",
                false),
            breach(
                "x86_64",
                "registers.float",
                Status.FAIL,
                Specificity.EXACT,
                "d9 changed\nfound 0x1"),
            breach(
                "aarch64",
                "registers.float",
                Status.FAIL,
                Specificity.EXACT,
                "d9 changed\nfound 0x2"));
    assertThat(text)
        .contains(
            """
            FAIL registers.float  mylib  x86_64 gcc -O2
              d9 changed
                found 0x1
              The rule of registers.float.
              3 steps, shrunk from 84:  root resumes A / A yields / root resumes B
              the same fault breaks schedule.order
              the same in aarch64 gcc -O2
              switchcheck replay 'my out/replays/registers.float-x86_64.txt'
            """)
        .doesNotContain("FAIL schedule.order", "found 0x2");
  }

  @Test
  void distinctFaultsAreAllToldWithCorruptionFirstAndWarningsLast() {
    String text =
        render(
            breach("x86_64", "guard.private", Status.WARN, Specificity.EXACT, "no guard"),
            breach(
                "x86_64",
                "schedule.argument",
                Status.FAIL,
                Specificity.EXACT,
                "left out",
                "a",
                true),
            breach("x86_64", "registers.integer", Status.FAIL, Specificity.EXACT, "rbx changed"),
            breach("x86_64", "registers.float", Status.FAIL, Specificity.LIKELY, "crashed"));

    assertThat(text)
        .containsSubsequence(
            "FAIL registers.integer",
            "replay",
            "FAIL registers.float",
            "replay",
            "FAIL schedule.argument",
            "replay",
            "WARN guard.private",
            "replay")
        .doesNotContain("the same fault");
  }

  @Test
  void aPlainOmissionIsNotToldByACheckOfItsCornerCases() {
    assertThat(
            render(
                breach(
                    "x86_64",
                    "guard.private",
                    Status.WARN,
                    Specificity.EXACT,
                    "no guard",
                    "a",
                    true),
                breach(
                    "x86_64",
                    "guard.pages",
                    Status.WARN,
                    Specificity.EXACT,
                    "no guard",
                    "a",
                    false)))
        .contains("WARN guard.private", "the same fault breaks guard.pages");
  }

  @Test
  void aRuleIsNotBlamedForWhatItsCheckOnlyMet() {
    assertThat(
            render(
                breach("x86_64", "guard.private", Status.WARN, Specificity.INCIDENTAL, "crashed")))
        .contains("Seen while checking: The rule of guard.private.");
  }

  @Test
  void aSuggestedKnownFailureSparesTheBuildsThatPassed() {
    Result lost = breach("x86_64", "registers.float", Status.FAIL, Specificity.EXACT, "lost");

    assertThat(render(Examples.foundWith("O0", lost)))
        .contains("\"registers.float\" = { reason = \"lost\", opt = [\"O0\", \"O2-distro\"] }");
  }

  @Test
  void passesSayWhatTheyLeftOut() {
    String remark = "left out transfers: the adapter has no sc_transfer";

    assertThat(
            render(
                result("x86_64", "schedule.order", Status.PASS, "a note; " + remark),
                result("x86_64", "registers.float", Status.PASS, remark)))
        .contains("2 passes " + remark);
  }

  @Test
  void aWarningNeverHidesWhyARunIsRed() {
    assertThat(
            render(
                breach("x86_64", "guard.private", Status.WARN, Specificity.EXACT, "no guard"),
                breach("x86_64", "schedule.order", Status.FAIL, Specificity.INCIDENTAL, "crashed")))
        .contains("WARN guard.private", "FAIL schedule.order");
  }

  @Test
  void aWarningDoesNotExplainACrashThatPointsAtAnotherFamily() {
    assertThat(
            render(
                breach("x86_64", "fp.isolation", Status.WARN, Specificity.EXACT, "FPCR changed"),
                breach("x86_64", "guard.private", Status.WARN, Specificity.LIKELY, "crashed")))
        .contains("WARN fp.isolation", "WARN guard.private");
  }

  @Test
  void oneBuildErrorIsToldOnce() {
    String message = "mylib does not build:\nadapter.c:3: error";
    assertThat(
            render(
                result("x86_64", "schedule.order", Status.ERROR, message),
                result("x86_64", "registers.float", Status.ERROR, message)))
        .containsOnlyOnce("adapter.c:3: error")
        .contains("ERROR in 2 checks", "No check ran: 2 error");
  }

  @Test
  void aSkippedCheckSaysWhy() {
    assertThat(
            render(
                pass("x86_64", "schedule.order"),
                result("x86_64", "guard.private", Status.SKIPPED, "QEMU cannot show it")))
        .contains("skipped guard.private on x86_64: QEMU cannot show it");
  }

  @Test
  void aWideMatrixFitsAndLosesNoCell() {
    List<Result> results = new ArrayList<>();
    for (String subject : List.of("one", "two", "three")) {
      for (String arch : List.of("x86_64", "aarch64", "riscv64")) {
        for (String compiler : List.of("gcc", "clang")) {
          for (String opt : List.of("O0", "O2", "O3-lto")) {
            results.add(
                new Result(
                    new CellLabel(subject, arch, compiler, opt, "local", null, null),
                    "schedule.order",
                    Status.PASS,
                    1,
                    "",
                    null,
                    null,
                    null,
                    null));
          }
        }
      }
    }
    List<String> lines = render(results.toArray(Result[]::new)).lines().toList();
    assertThat(lines).allMatch(line -> line.length() <= Text.WIDTH);
    assertThat(
            lines.stream()
                .filter(line -> line.startsWith("schedule.order"))
                .flatMap(line -> List.of(line.split(" +", -1)).stream().skip(1)))
        .hasSize(results.size())
        .isSubsetOf("ok", ".");
  }

  @Test
  void aSubjectCannotSteerTheTerminal() {
    assertThat(
            render(
                breach(
                    "x86_64",
                    "schedule.order",
                    Status.FAIL,
                    Specificity.EXACT,
                    "a\033[2Jb\u009bc\7")))
        .contains("a?[2Jb?c?")
        .doesNotContain("\033");
  }

  @Test
  void knownFailuresAreSuggestedOnlyWhereTheyHold() {
    assertThat(
            render(
                breach("x86_64", "schedule.order", Status.FAIL, Specificity.EXACT, "a \"b\" \\c"),
                breach("aarch64", "schedule.order", Status.FAIL, Specificity.EXACT, "lost"),
                pass("x86_64", "registers.float"),
                breach("aarch64", "registers.float", Status.FAIL, Specificity.EXACT, "d9 changed"),
                breach("x86_64", "guard.private", Status.WARN, Specificity.EXACT, "no guard")))
        .contains(
            """
            [known-failures]
            "schedule.order" = "a \\"b\\" \\\\c"
            [arch.aarch64.known-failures]
            "registers.float" = "d9 changed"

            """);
  }
}
