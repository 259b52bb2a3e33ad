package dev.switchcheck.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Reads and writes the stored formats. Fields that a later release adds are ignored. */
final class Json {
  private static final long MOST_BYTES = 64 << 20;
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();

  private Json() {}

  static String write(Object value) {
    try {
      return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n";
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  static <T> T read(Path file, int format, Class<T> type) {
    JsonNode tree = parse(file);
    int found = tree.path("format").intValue();
    if (found < 1) {
      throw new Problem(file + " was not written by switchcheck: it has no \"format\" number");
    }
    if (found > format) {
      throw new Problem(
          "%s: this switchcheck reads format %s, not %s; upgrade it"
              .formatted(file, format, found));
    }
    try {
      return MAPPER.readerFor(type).readValue(tree);
    } catch (JsonMappingException e) {
      String field =
          e.getPath().stream()
              .map(
                  step ->
                      step.getFieldName() == null
                          ? "[" + step.getIndex() + "]"
                          : "." + step.getFieldName())
              .collect(Collectors.joining());
      throw new Problem(file + ": " + field + " is missing or has a wrong value", e);
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  private static JsonNode parse(Path file) {
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw new Problem(file + " is larger than the limit of 64 MiB");
      }
      return MAPPER.readTree(Files.readAllBytes(file));
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
      throw new Problem(file + line + ": not valid JSON; was the file cut short or edited?", e);
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }
}
