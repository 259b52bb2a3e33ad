package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A bad manifest gets its file, line and cause, the nearest valid name, and exit status 2. */
class ManifestErrorsTest {
  private static final String HEAD = "name = \"x\"\nsources = [\"adapter.c\"]\n";

  @TempDir Path folder;

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments(HEAD + "cflags = [\"-O\" \"-g\"]", 3, "not valid TOML"),
        arguments(HEAD + "name = \"y\"", 3, "not valid TOML"),
        arguments(HEAD + "\ninclude_dirs = []", 4, "did you mean \"include-dirs\"?"),
        arguments(HEAD + "CFLAGS = []", 3, "did you mean \"cflags\"?"),
        arguments(HEAD + "cflags = \"-g\"", 3, "\"cflags\" must be a list of strings"),
        arguments(
            HEAD + "cflags = [\n\"é\", # why\n\n3]", 6, "\"cflags\" must be a list of strings"),
        arguments(HEAD + "max-nesting = \"9\"", 3, "must be a whole number"),
        arguments(HEAD + "max-nesting = 0", 3, "must be 1 or more"),
        arguments(HEAD + "archs = [\"arm46\"]", 3, "unknown architecture \"arm46\""),
        arguments(HEAD + "[arch.aarch46]", 3, "did you mean \"aarch64\"?"),
        arguments(HEAD + "[arch.aarch64]\nmax-nesting = 2", 4, "belongs at the top"),
        arguments(HEAD + "cc = \"gcc\"", 3, "belongs under [arch.NAME]"),
        arguments(HEAD + "require = [\"gaurd.*\"]", 3, "did you mean \"guard.*\"?"),
        arguments(HEAD + "[known-failures]\n\"fp.isolaton\" = \"x\"", 4, "\"fp.isolation\"?"),
        arguments(HEAD + "[known-failures]\n\"fp.*\" = true", 4, "gives the reason"),
        arguments(HEAD + "include-dirs = [\"absent\"]", 3, "is not a folder"),
        arguments(HEAD + "packages = [\"a; reboot\"]", 3, "not a Debian package's name"),
        arguments("name = \"x\"\nsources = [\"adaptor.c\"]", 2, "did you mean \"adapter.c\"?"),
        arguments("name = \"x\"\nsources = [\"src/*.c\"]", 2, "matches no file"),
        arguments("name = \"x\"\nsources = [\"[a.c\"]", 2, "is not a valid glob"),
        arguments("name = \"x\"", 1, "\"sources\" is needed"),
        arguments("", 1, "\"name\" is needed"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("mistakes")
  void isRefusedWithItsPlace(String text, int line, String cause) throws IOException {
    Files.createFile(folder.resolve("adapter.c"));
    Path manifest = Files.writeString(folder.resolve(Manifest.FILE_NAME), text + "\n");

    Invocation run = Invocation.of("check", folder, "--out", folder.resolve("out"));

    assertThat(run.err())
        .startsWith("switchcheck: " + manifest + ":" + line + ": ")
        .contains(cause);
    assertThat(run.err().lines()).hasSize(1);
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    Files.writeString(folder.resolve(Manifest.FILE_NAME), HEAD, StandardCharsets.UTF_16);
    assertThat(Invocation.of("doctor", folder).err()).contains("save it as UTF-8");
  }

  @Test
  void aFilePastTheLimitIsNotRead() throws IOException {
    Files.writeString(folder.resolve(Manifest.FILE_NAME), HEAD + "#".repeat(1 << 20));
    assertThat(Invocation.of("doctor", folder).err()).contains("limit of 1 MiB");
  }
}
