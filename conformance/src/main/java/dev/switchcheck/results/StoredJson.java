package dev.switchcheck.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Reads and writes the stored formats. Fields that a later release adds are ignored. */
final class StoredJson {
  private static final int MOST_MEBIBYTES = 64;

  /** A token takes up to 50 bytes of heap. What switchcheck writes has fewer in 64 MiB. */
  private static final int MOST_TOKENS = 7_000_000;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxTokenCount(MOST_TOKENS).build())
                  .build())
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .build();

  private StoredJson() {}

  static String write(Object value) {
    try {
      return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n";
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** It builds no tree of the file, which would take ten times the file's size. */
  static <T> T read(Path file, int format, Class<T> type) {
    try {
      byte[] json = TextFiles.bytes(file, MOST_MEBIBYTES);
      int found = formatOf(json);
      if (found < 1) {
        throw new Problem(file + " was not written by switchcheck: it has no \"format\" number");
      }
      if (found > format) {
        throw new Problem(
            "%s: this switchcheck reads format %s, not %s; upgrade it"
                .formatted(file, format, found));
      }
      return MAPPER.readValue(json, type);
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
    } catch (StreamConstraintsException e) {
      throw new Problem(file + " is too deep, or has more values than switchcheck writes", e);
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
      throw new Problem(file + line + ": not valid JSON; was the file cut short or edited?", e);
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  /** Checks the syntax of the whole file. Gives 0 if it has no format number. */
  private static int formatOf(byte[] json) throws IOException {
    int format = 0;
    try (JsonParser parser = MAPPER.createParser(json)) {
      while (parser.nextToken() != null && !parser.getParsingContext().inRoot()) {
        if (parser.getParsingContext().getNestingDepth() == 1
            && "format".equals(parser.currentName())) {
          format = parser.currentToken().isNumeric() ? parser.getValueAsInt() : format;
        }
      }
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "text after the end");
      }
    }
    return format;
  }
}
