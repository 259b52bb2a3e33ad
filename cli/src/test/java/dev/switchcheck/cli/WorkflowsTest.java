package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** actionlint cannot know our own flags. */
class WorkflowsTest {
  private static final Pattern COMMAND =
      Pattern.compile("\\./switchcheck (\\w+)(.*(?:\\n +--.*)*)");
  private static final Pattern FLAG = Pattern.compile("--[\\w-]+");

  @ParameterizedTest
  @ValueSource(strings = {"conformance.yml", "soak.yml"})
  void everyFlagExists(String name) throws IOException {
    String workflow = Files.readString(Invocation.CHECKOUT.resolve(".github/workflows/" + name));
    assertThat(COMMAND.matcher(workflow).results())
        .isNotEmpty()
        .allSatisfy(
            command ->
                assertThat(flags(command.group(2)))
                    .isSubsetOf(flags(Invocation.of(command.group(1), "--help").out())));
  }

  private static List<String> flags(String text) {
    return FLAG.matcher(text).results().map(MatchResult::group).toList();
  }
}
