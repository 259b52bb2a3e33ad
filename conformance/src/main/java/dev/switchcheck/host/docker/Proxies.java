package dev.switchcheck.host.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.switchcheck.problem.Problem;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Turns the Docker client's proxy settings into build arguments, as {@code docker build} does. */
final class Proxies {
  private Proxies() {}

  static Map<String, String> read(Map<String, String> environment, String engineAddress) {
    String folder = environment.getOrDefault("DOCKER_CONFIG", "");
    File file =
        new File(
            folder.isEmpty() ? System.getProperty("user.home") + "/.docker" : folder,
            "config.json");
    Map<String, String> arguments = new HashMap<>();
    try {
      if (file.isFile()) {
        JsonNode proxies = new ObjectMapper().readTree(file).path("proxies");
        JsonNode chosen = proxies.path(proxies.has(engineAddress) ? engineAddress : "default");
        for (String kind : List.of("http", "https", "ftp", "all", "no")) {
          String value = chosen.path(kind + "Proxy").asText("");
          if (!value.isEmpty()) {
            arguments.put(kind + "_proxy", value);
            arguments.put(kind.toUpperCase(Locale.ROOT) + "_PROXY", value);
          }
        }
      }
      return arguments;
    } catch (IOException e) {
      // The parser's message would quote the file, which holds passwords.
      throw new Problem("cannot read " + file + " as JSON");
    }
  }
}
