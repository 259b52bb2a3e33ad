package dev.switchcheck.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** C source that compiles only if the headers agree with values from Java. */
final class StaticAssertions {
  private final StringBuilder source =
      new StringBuilder(
          """
          #pragma GCC diagnostic error "-Wswitch"
          #define QUOTED(...) #__VA_ARGS__
          #define EXPANDED(...) QUOTED(__VA_ARGS__)
          """);

  StaticAssertions(String... headers) {
    for (String header : headers) {
      source.append("#include \"%s\"\n".formatted(header));
    }
  }

  void holds(String condition, String message) {
    source.append("_Static_assert(%s, \"%s\");\n".formatted(condition, message));
  }

  void equal(String expression, long value) {
    holds(
        "(uint64_t)(%s) == %#xULL".formatted(expression, value),
        "in Java, %s is %d".formatted(expression, value));
  }

  /** The macro is this list, once both are expanded. */
  void sameList(String macro, String list) {
    holds(
        "__builtin_strcmp(EXPANDED(%s), EXPANDED(%s)) == 0".formatted(macro, list),
        "in Java, %s is %s".formatted(macro, list));
  }

  /** The field is one word, at this index among its struct's words. */
  void word(String struct, String field, long index) {
    equal("offsetof(struct %s, %s)".formatted(struct, field), index * Long.BYTES);
    equal("sizeof(((struct %s *)0)->%s)".formatted(struct, field), Long.BYTES);
  }

  /** Java has written these values into {@code words}, and has written nothing else. */
  void encoded(String struct, List<Long> words, Map<String, ? extends Number> fields) {
    equal("sizeof(struct %s)".formatted(struct), (long) words.size() * Long.BYTES);
    fields.forEach((field, value) -> word(struct, field, words.indexOf(value.longValue())));
  }

  /** The C enum has these names and no others, with the values that their indexes give. */
  void sameEnum(String type, String prefix, List<?> names, IntUnaryOperator valueAt) {
    IntStream.range(0, names.size())
        .forEach(i -> equal(prefix + names.get(i), valueAt.applyAsInt(i)));
    String cases =
        names.stream().map(name -> "case " + prefix + name + ":").collect(Collectors.joining(" "));
    source.append(
        "void java_lacks_a_value_of_%s(enum %<s value) { switch (value) { %s; } }\n"
            .formatted(type, cases));
  }

  void sameEnum(String type, String prefix, List<?> names) {
    sameEnum(type, prefix, names, index -> index);
  }

  @Override
  public String toString() {
    return source.toString();
  }

  void assertCompilesEverywhere(Path folder) throws Exception {
    for (Architecture arch : Architectures.ALL) {
      assertCompiles(arch, folder);
    }
  }

  void assertCompiles(Architecture arch, Path folder) throws Exception {
    NativeTools.ToolResult result = compile(arch, folder);
    assertThat(result.status()).as("Java and C differ on %s:%n%s", arch, result.output()).isZero();
  }

  NativeTools.ToolResult compile(Architecture arch, Path folder) throws Exception {
    Files.writeString(folder.resolve("wire.c"), toString());
    return new NativeTools(arch, folder)
        .gcc("-fsyntax-only", "-fno-diagnostics-show-caret", "wire.c");
  }
}
