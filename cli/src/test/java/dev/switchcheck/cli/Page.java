package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.problem.TextFiles;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the docs, as a test that follows it sees it. */
record Page(String text) {
  static Page named(String name) {
    return new Page(TextFiles.read(Invocation.CHECKOUT.resolve("docs").resolve(name)));
  }

  /** The fenced blocks in this language, in order. */
  List<String> blocks(String language) {
    List<String> blocks =
        Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
            .matcher(text)
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(blocks).isNotEmpty();
    return blocks;
  }
}
