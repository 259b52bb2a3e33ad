package dev.switchcheck.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import dev.switchcheck.results.Timings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Format 1 is promised for ever, so format-1.json is never edited. */
class StoredFormatTest {
  @TempDir private Path folder;

  private static String stored() throws IOException {
    return IOUtils.toString(
        StoredFormatTest.class.getResource("format-1.json"), StandardCharsets.UTF_8);
  }

  private Results read(String text) throws IOException {
    return Results.read(Files.writeString(folder.resolve("results.json"), text));
  }

  @Test
  void formatOneOpensWhole() throws IOException {
    Results results = read(stored());
    JsonMapper mapper = new JsonMapper();
    assertThat(mapper.readTree(results.toJson())).isEqualTo(mapper.readTree(stored()));
    assertThat(results.results()).extracting(Result::status).containsOnly(Status.values());
    new ReportFolder(folder, Examples.CATALOGUE).write(results, new Timings());
    assertThat(folder.resolve("report.html"))
        .content()
        .contains("d9 changed across yield", "A finishes", "in shard 2/3");
  }

  @Test
  void editorsAndLaterFieldsChangeNothing() throws IOException {
    String saved =
        "\uFEFF" + stored().replace("\"tries\"", "\"later\": [1], \"tries\"").replace("\n", "\r\n");
    assertThat(read(saved)).isEqualTo(read(stored()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "format": 1     | "format": 2     | reads format 1, not 2; upgrade it
          "format": 1,    | ''              | has no "format" number
          (?s).*          | ''              | has no "format" number
          (?s)"tries.*    | ''              | results.json:8: not valid JSON
          \\z             | {}              | not valid JSON
          "results"       | "outcomes"      | .results is missing
          "warn"          | "fine"          | .results[3].status is missing or has a wrong value
          "status": "fail"| "status": 0     | .results[0].status is missing or has a wrong value
          "arch": "riscv64", | ''           | .results[7].arch is missing
          "results": \\[  | "results": [null, | .results[0] is missing
          "S1": "A"       | "S1": null      | .occupants.S1 is missing
          """)
  void aBrokenFileIsRefusedWithItsCause(String pattern, String replacement, String cause)
      throws IOException {
    String broken = stored().replaceFirst(pattern, replacement);
    assertThatThrownBy(() -> read(broken))
        .isInstanceOf(Problem.class)
        .hasMessageContainingAll("results.json", cause);
  }

  @Test
  void aHugeFileIsRefusedUnread() throws IOException {
    Path file = folder.resolve("results.json");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(65 << 20);
    }
    assertThatThrownBy(() -> Results.read(file)).hasMessageContaining("limit of 64 MiB");
  }
}
