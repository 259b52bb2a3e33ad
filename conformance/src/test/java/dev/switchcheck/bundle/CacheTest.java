package dev.switchcheck.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An entry is filled once, and again whenever it is damaged. */
class CacheTest {
  @TempDir Path root;
  private int fills;

  static Stream<Named<Cache.Filler>> damages() {
    return Stream.of(
        named("a changed byte", entry -> Files.writeString(entry.resolve("bin/agent"), "cods")),
        named("an emptied file", entry -> Files.writeString(entry.resolve("bin/agent"), "")),
        named("a deleted file", entry -> Files.delete(entry.resolve("bin/agent"))),
        named("an added file", entry -> Files.createFile(entry.resolve("bin/more.c"))),
        named("no execute bit", entry -> entry.resolve("bin/agent").toFile().setExecutable(false)),
        named("an emptied folder", PathUtils::cleanDirectory),
        named(
            "a file in its place",
            entry -> {
              PathUtils.deleteDirectory(entry);
              Files.createFile(entry);
            }));
  }

  @Test
  void anIntactEntryIsReused() {
    assertThat(entry()).isEqualTo(entry());
    assertThat(fills).isOne();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("damages")
  void aDamagedEntryIsFilledAgain(Cache.Filler damage) throws IOException {
    damage.fill(entry());

    assertThat(entry().resolve("bin/agent")).hasContent("code").isExecutable();
    assertThat(fills).isEqualTo(2);
    assertThat(root.resolve("tmp")).isEmptyDirectory();
  }

  private Path entry() {
    return new Cache(root)
        .entry(
            "programs/one",
            folder -> {
              fills++;
              Path agent = Files.createDirectory(folder.resolve("bin")).resolve("agent");
              assertThat(Files.writeString(agent, "code").toFile().setExecutable(true)).isTrue();
            });
  }
}
