package dev.switchcheck.host.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageTest {
  @Test
  void theTagFollowsTheContentAndNotItsOrder(@TempDir Path folder) throws IOException {
    Path file = TestEngine.DOCKERFILE;
    Path edited = Files.writeString(folder.resolve("Dockerfile"), Files.readString(file) + "#");
    List<String> both = List.of("gcc", "g++");
    String tag = new Image(file, both, List.of(), Map.of()).tag();
    assertThat(new Image(file, List.of("g++", "gcc"), List.of(), Map.of()).tag()).isEqualTo(tag);
    assertThat(
            List.of(
                tag,
                new Image(edited, both, List.of(), Map.of()).tag(),
                new Image(file, List.of("gcc"), List.of(), Map.of()).tag(),
                new Image(file, both, List.of("lld"), Map.of()).tag(),
                new Image(file, both, List.of(), Map.of("SWITCHCHECK_BASE_IMAGE", "a")).tag()))
        .doesNotHaveDuplicates();
  }

  @Test
  void refusesWordsThatAreNotPackages() {
    for (String word : List.of("--reinstall", "gcc-", "two words", "lib*", "")) {
      assertThatThrownBy(() -> new Image(TestEngine.DOCKERFILE, List.of(), List.of(word), Map.of()))
          .hasMessageContaining("not the name of a Debian package");
    }
  }
}
