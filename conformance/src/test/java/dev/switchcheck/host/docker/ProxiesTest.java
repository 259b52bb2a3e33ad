package dev.switchcheck.host.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProxiesTest {
  @TempDir Path folder;

  private Map<String, String> read(String engine) {
    return Proxies.read(Map.of("DOCKER_CONFIG", folder.toString()), engine);
  }

  @Test
  void anEnginesOwnSectionReplacesTheDefault() throws IOException {
    Files.writeString(
        folder.resolve("config.json"),
        """
        {"proxies": {"default": {"httpProxy": "a", "noProxy": "b", "ftpProxy": null},
                     "tcp://far:2376": {"allProxy": "c", "httpsProxy": ""}}}
        """);
    assertThat(read("unix:///near"))
        .isEqualTo(Map.of("http_proxy", "a", "HTTP_PROXY", "a", "no_proxy", "b", "NO_PROXY", "b"));
    assertThat(read("tcp://far:2376")).isEqualTo(Map.of("all_proxy", "c", "ALL_PROXY", "c"));
  }

  @Test
  void aMissingFileOrSectionGivesNone() throws IOException {
    assertThat(read("unix:///near")).isEmpty();
    Files.writeString(folder.resolve("config.json"), "{\"auths\": {}}");
    assertThat(read("unix:///near")).isEmpty();
  }

  @Test
  void aDamagedFileIsNamedAndNotQuoted() throws IOException {
    Path file = Files.writeString(folder.resolve("config.json"), "{\"proxies\": secret}");
    assertThatThrownBy(() -> read("unix:///near"))
        .hasMessage("cannot read " + file + " as JSON")
        .hasNoCause();
  }
}
