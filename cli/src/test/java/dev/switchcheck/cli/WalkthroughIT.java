package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types docs/walkthrough.md into a shell, in a new clone of the last commit. */
class WalkthroughIT {
  @Test
  void everyCommandWorksAndPrintsWhatThePageShows(@TempDir Path folder) throws IOException {
    Page page = Page.named("walkthrough.md");
    Path script = Files.writeString(folder.resolve("page.sh"), String.join("", page.blocks("sh")));

    Completed shell =
        new LocalRunner()
            .run(
                "export TMPDIR=%s && cd \"$TMPDIR\" && git clone -q %s 'a clone' && cd 'a clone' && bash -e %s"
                    .formatted(
                        Shell.quote(folder),
                        Shell.quote("file://" + Invocation.CHECKOUT),
                        Shell.quote(script)),
                Duration.ofMinutes(10));

    assertThat(shell.succeeded()).as(shell.output()).isTrue();
    assertThat(shell.output())
        .containsSubsequence(String.join("", page.blocks("text")).lines().toList());
  }
}
