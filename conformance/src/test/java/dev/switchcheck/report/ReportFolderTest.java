package dev.switchcheck.report;

import static dev.switchcheck.report.Examples.breach;
import static dev.switchcheck.report.Examples.pass;
import static dev.switchcheck.report.Examples.result;
import static dev.switchcheck.report.Examples.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.switchcheck.check.Specificity;
import dev.switchcheck.check.StepView;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Benchmark;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Figure;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import dev.switchcheck.results.Timings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of a run. */
class ReportFolderTest {
  private static final String MARKUP = "<b>é&\"'|*x*]]>{{y}}`";
  private static final Results RED =
      run(
          pass("x86_64", "schedule.order"),
          breach("x86_64", "registers.integer", Status.FAIL, Specificity.EXACT, "rbx changed"),
          breach("x86_64", "guard.private", Status.WARN, Specificity.EXACT, "no guard"),
          result("x86_64", "registers.float", Status.UNSUPPORTED, "there are none"),
          result("aarch64", "schedule.order", Status.ERROR, "no compiler"));

  @TempDir private Path out;
  private ReportFolder folder;

  @BeforeEach
  void open() {
    folder = new ReportFolder(out, Examples.CATALOGUE);
  }

  private String read(String name) throws IOException {
    return Files.readString(out.resolve(name));
  }

  private String junit(String expression) throws Exception {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(
            expression,
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(out.resolve("junit.xml").toFile()));
  }

  private List<String> files() throws IOException {
    try (Stream<Path> tree = Files.walk(out)) {
      return tree.filter(Files::isRegularFile)
          .map(file -> out.relativize(file).toString())
          .toList();
    }
  }

  @Test
  void junitPassesOnlyWhatRanAndHeld() throws Exception {
    folder.write(RED, new Timings());
    assertThat(junit("count(//testcase[not(*)])")).isEqualTo("1");
    assertThat(junit("//testcase[failure]/@name")).isEqualTo("registers.integer");
    assertThat(junit("//failure")).contains("rbx changed", "switchcheck replay");
    assertThat(junit("//testsuite[testcase/error]/@name")).isEqualTo("mylib aarch64 gcc -O2");
    assertThat(junit("concat(sum(//@tests), sum(//@failures), sum(//@errors), sum(//@skipped))"))
        .isEqualTo("5112");
  }

  @Test
  void junitGivesEachCaseItsTimeAndAClassWithNoDot() throws Exception {
    Result result =
        Result.of(
            new CellLabel("my.lib", "aarch64", "gcc", "O2", "local", "qemu 7.2", null),
            "schedule.order",
            Status.PASS,
            1,
            "");
    Timings timings = new Timings();
    timings.add(result, Duration.ofMillis(1250));
    folder.write(run(result), timings);
    assertThat(junit("//testcase/@time")).isEqualTo("1.250");
    assertThat(junit("//testcase/@classname")).isEqualTo("my_lib aarch64 gcc -O2 (qemu 7_2)");
  }

  @Test
  void theSummaryHasTheMatrixAndTheFailure() throws IOException {
    folder.write(RED, new Timings());
    assertThat(read("summary.md"))
        .startsWith("## switchcheck: 1 pass, 1 fail, 1 warn, 1 unsupported, 1 error\n")
        .contains("| schedule.order | ok | :x: **ERROR** |", "\n    rbx changed\n");
  }

  @Test
  void theSummaryStaysUnderGithubsLimit() throws IOException {
    folder.write(
        run(
            IntStream.range(0, 60)
                .mapToObj(
                    i ->
                        result(
                            "x86_64",
                            "schedule.c" + i,
                            Status.ERROR,
                            i + "\n" + "x".repeat(30_000)))
                .toArray(Result[]::new)),
        new Timings());
    assertThat(Files.size(out.resolve("summary.md"))).isLessThan(1 << 20);
    assertThat(read("summary.md")).contains("report.html has 10 more");
  }

  @Test
  void thePageStandsAloneAndDrawsTheSchedule() throws IOException {
    folder.write(
        run(breach("x86_64", "schedule.order", Status.FAIL, Specificity.EXACT, "lost")),
        new Timings());
    assertThat(read("report.html"))
        .doesNotContainPattern("<script|<link|src=|url\\(|href=\"[^#]")
        .containsSubsequence("href=\"#result-1\"", "id=\"result-1\"", "<svg")
        .containsSubsequence(">root</text>", ">A</text>", ">B</text>", ">on S1</text>")
        .containsOnlyOnce("fails here")
        .containsSubsequence(">A yields<", "fails here", ">root resumes B<", "occupied", ">B<");
  }

  @Test
  void aDeepScheduleIsDrawnByItsEnd() {
    ScheduleDiagram picture =
        ScheduleDiagram.of(
            IntStream.range(0, 200)
                .mapToObj(i -> new StepView("step", "C" + i, "C" + (i + 1), Map.of()))
                .toList());
    assertThat(picture.width()).isLessThan(900);
    assertThat(picture.earlier()).isEqualTo("after " + (200 - picture.rows().size()) + " steps");
    assertThat(picture.rows())
        .filteredOn(ScheduleDiagram.StepRow::fails)
        .extracting(ScheduleDiagram.StepRow::number)
        .containsExactly(200);
  }

  @Test
  void usersTextStaysText() throws Exception {
    String message = MARKUP + "\0\033\uFFFF\n```\n<script>";
    Result.Failure failure =
        new Result.Failure(
            MARKUP,
            Specificity.EXACT,
            1,
            List.of(MARKUP),
            List.of(new StepView(MARKUP, MARKUP, "A", Map.of(MARKUP, MARKUP))),
            MARKUP,
            null,
            false);
    Results results =
        run(
            new Result(
                new CellLabel(MARKUP, "x86_64", "gcc", "O2", "local", null, null),
                "schedule.order",
                Status.FAIL,
                1,
                message,
                1,
                MARKUP,
                failure,
                null));
    folder.write(results, new Timings());
    assertThat(Results.read(out.resolve("results.json"))).isEqualTo(results);
    assertThat(junit("//failure/@message")).isEqualTo("fail: " + MARKUP + "???");
    assertThat(junit("//testsuite/@name")).startsWith(MARKUP);
    assertThat(read("report.html"))
        .contains("&lt;b&gt;é&amp;&quot;")
        .doesNotContain("<b>", "<script", "\0", "\033");
    assertThat(read("summary.md").lines().filter(line -> !line.startsWith("    ")))
        .anyMatch(line -> line.contains("\\<b\\>é\\&\"'\\|\\*x\\*\\]\\]\\>{{y}}\\`"))
        .noneMatch(
            line -> line.contains("<b>") || line.contains("<script") || line.contains("```"));
  }

  @Test
  void clearingRemovesVerdictsAndKeepsReplayFiles() throws IOException {
    folder.write(RED, new Timings());
    assertThat(files())
        .containsExactlyInAnyOrder("results.json", "junit.xml", "summary.md", "report.html");
    TextFiles.write(out.resolve("replays/registers.integer-x86_64.txt"), "");
    folder.clear();
    assertThat(files()).containsExactly("replays/registers.integer-x86_64.txt");
  }

  @Test
  void resultsAreWrittenOnlyOnceAllElseIs() throws IOException {
    Files.createDirectories(out.resolve("report.html/in the way"));
    assertThatThrownBy(() -> folder.write(RED, new Timings()))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("report.html");
    assertThat(out.resolve("results.json")).doesNotExist();
  }

  @Test
  void thePageSaysWhichHalfIsOlder() throws IOException {
    Figure figure =
        new Figure(
            new CellLabel(MARKUP, "x86_64", "gcc", "O2", "local", null, null),
            "ring",
            "A ring",
            "ns",
            Figure.State.MEASURED,
            "",
            List.of(2.0),
            2.0,
            null,
            1.0);
    folder.write(RED, new Timings());
    folder.write(new Benchmark(Benchmark.FORMAT, 1, "a CPU", List.of(figure)));
    assertThat(read("report.html"))
        .contains("Benchmark: x86_64", "Checks, from an earlier run", "rbx changed")
        .doesNotContain("<b>");
    folder.write(RED, new Timings());
    assertThat(read("report.html"))
        .contains("Benchmark, from an earlier run", "A ring")
        .doesNotContain("Checks, from");
  }
}
