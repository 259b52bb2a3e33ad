package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.FaultId;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each hardening check fails on its planted faults, and passes legal code that looks like them. */
class HardeningIT {
  private static final Path SUBJECTS = Invocation.CHECKOUT.resolve("subjects");
  private static final String TINY =
      """
      [arch.x86_64]
      sources = ["x86_64.S"]
      [arch.aarch64]
      sources = ["aarch64.S"]
      """;

  private Path folder;

  @BeforeEach
  void copySources(@TempDir Path temporary) throws IOException {
    folder = Files.createDirectory(temporary.resolve("my lib"));
    try (Stream<Path> files = Files.list(SUBJECTS.resolve("faults/hardening"))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    Files.copy(SUBJECTS.resolve("ucontext/adapter.c"), folder.resolve("ucontext.c"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--compiler=gcc --opt=O2", "--compiler=clang --opt=O3-lto"})
  void hiddenFunctionsAndTrampolinesNeedNoPad(String cell) throws IOException {
    tiny("-DCLAIM=1");
    List<Result> results = check("*", "aarch64,x86_64", cell.split(" ", -1));
    // That depends on the release of QEMU.
    Status gcs =
        results.stream()
            .filter(
                result -> result.arch().equals("aarch64") && result.check().equals("hardening.gcs"))
            .findFirst()
            .orElseThrow()
            .status();
    assertThat(gcs).isIn(Status.SKIPPED, Status.UNSUPPORTED);
    assertThat(results)
        .extracting(result -> result.arch() + " " + result.check() + " " + result.status())
        // Clang 14 describes no epilogue.
        .map(line -> cell.contains("clang") ? line.replace("unwind skipped", "unwind pass") : line)
        .containsExactlyInAnyOrder(
            "aarch64 hardening.stack pass",
            "aarch64 hardening.bti pass",
            "aarch64 hardening.pac pass",
            "aarch64 hardening.notes pass",
            "aarch64 hardening.cet unsupported",
            "aarch64 hardening.gcs " + gcs,
            "aarch64 hardening.unwind pass",
            "x86_64 hardening.unwind unsupported",
            "x86_64 hardening.gcs unsupported",
            "x86_64 hardening.stack pass",
            "x86_64 hardening.bti unsupported",
            "x86_64 hardening.pac unsupported",
            "x86_64 hardening.notes pass",
            "x86_64 hardening.cet unsupported");
  }

  @Test
  void aSwitchInASystemLibraryMakesNoClaimFalse() throws IOException {
    manifest("sources = ['ucontext.c', 'variable_array.c']");
    assertThat(check("notes", "all"))
        .extracting(Result::status)
        .containsExactly(Status.PASS, Status.PASS, Status.UNSUPPORTED);
  }

  @Test
  void anObjectThatAsksForAnExecutableStackIsNamed() throws IOException {
    manifest("sources = ['ucontext.c', 'stack_note.S']", "cflags = ['-DEXECUTABLE_STACK']");
    assertThat(check("stack", "all"))
        .hasSize(3)
        .allSatisfy(result -> assertFails(result, "stack_note.S asks for an executable stack"));
  }

  @Test
  void aMissingStackNoteDoesHarmOnlyOnX86() throws IOException {
    manifest("sources = ['ucontext.c', 'stack_note.S']");
    List<Result> results = check("stack", "all");
    assertThat(results)
        .extracting(Result::status)
        .containsExactly(Status.FAIL, Status.PASS, Status.PASS);
    assertThat(results)
        .extracting(Result::message)
        .allMatch(text -> text.contains("stack_note.S has no stack note"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc", "clang"})
  void linkTimeOptimisationDoesNotHideTheGuiltyFile(String compiler) throws IOException {
    manifest("sources = ['ucontext.c', 'stack_note.S']");
    Result result = check("stack", "x86_64", "--opt=O3-lto", "--compiler=" + compiler).get(0);
    assertFails(result, "stack_note.S has no stack note");
    assertThat(result.message()).doesNotContain("ucontext.c");
  }

  @Test
  void theLinkersFlagsHaveTheLastWord() throws IOException {
    manifest("sources = ['ucontext.c', 'stack_note.S']", "ldflags = ['-Wl,-z,noexecstack']");
    assertThat(check("stack", "x86_64").get(0).status()).isEqualTo(Status.PASS);
    manifest("sources = ['ucontext.c']", "ldflags = ['-Wl,-z,execstack']");
    assertFails(check("stack", "x86_64").get(0), "ldflags");
  }

  @Test
  void aStaticLinkIsRefusedWithItsCause() throws IOException {
    manifest("sources = ['ucontext.c']", "ldflags = ['-static']");
    Result result = check("stack", "x86_64").get(0);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains("remove -static");
  }

  @Test
  void prebuiltFilesAreNamed() throws IOException {
    shell("x86_64-linux-gnu-gcc -c -DEXECUTABLE_STACK stack_note.S -o a_member_with_a_long_name.o");
    shell("x86_64-linux-gnu-gcc -shared -o libnote.so a_member_with_a_long_name.o");
    manifest("sources = ['ucontext.c']", "ldflags = ['-L.', '-lnote']");
    assertFails(check("stack", "x86_64").get(0), "libnote.so asks");

    shell("x86_64-linux-gnu-gcc -c -DCLAIM=3 x86_64.S -o a_member_with_a_long_name.o");
    shell("x86_64-linux-gnu-objcopy -R .note.GNU-stack a_member_with_a_long_name.o");
    shell("x86_64-linux-gnu-ar rcs libtiny.a a_member_with_a_long_name.o");
    manifest("sources = ['adapter.c', 'libtiny.a']");
    assertFails(check("stack", "x86_64").get(0), "libtiny.a(a_member_with_a_long_name.o) has no");
    assertFails(
        check("notes", "x86_64").get(0), "libtiny.a(a_member_with_a_long_name.o) claims SHSTK");
  }

  @ParameterizedTest
  @CsvSource({
    "aarch64, bti,   -DUNPADDED_EXPORT,           tiny_make in aarch64.S has no landing pad",
    "aarch64, notes, -DUNPADDED_EXPORT -DCLAIM=1, 'aarch64.S claims BTI, but tiny_make has no'",
    "x86_64,  notes, -DUNPADDED_EXPORT -DCLAIM=1, 'x86_64.S claims IBT, but tiny_make has no'",
    "x86_64,  notes, -DCLAIM=2,                   'x86_64.S claims SHSTK, but tiny_switch'",
    "aarch64, bti,   -DUNPADDED_START_UP,           tiny_start_up in aarch64.S has no landing pad",
    "aarch64, notes, -DUNPADDED_START_UP -DCLAIM=1, 'claims BTI, but tiny_start_up has no'",
    "x86_64,  notes, '-DCLAIM=1 -DNOTE_HEADER=3,16,5', 'x86_64.S has a malformed note: its owner'",
    "x86_64,  notes, '-DCLAIM=1 -DNOTE_HEADER=4,12,5', 'malformed note: its data size is 12'",
    "x86_64,  notes, '-DCLAIM=1 -DNOTE_HEADER=4,16,1', 'malformed note: its type is 1'",
    "x86_64,  notes, -DCLAIM=1 -DPROPERTY_BYTES=32, 'property 0xc0000002 does not fit'",
  })
  void faultsInObjectsAreNamed(String arch, String check, String flags, String words)
      throws IOException {
    tiny(flags.split(" ", -1));
    assertFails(check(check, arch).get(0), words);
  }

  @Test
  void aMissingPadIsNoFalseClaimWithoutANote() throws IOException {
    tiny("-DUNPADDED_EXPORT");
    assertThat(check("notes", "x86_64,aarch64"))
        .extracting(Result::status)
        .containsExactly(Status.PASS, Status.PASS);
  }

  @ParameterizedTest
  @CsvSource({
    "bti, -DLEAVE_BY_BR, under BTI",
    "pac, -DUNSIGNED_ENTRY, under PAC",
    "unwind, -DSIGNATURE_UNTOLD, with PAC on"
  })
  void trapsAreShrunkAndReplayed(String check, String fault, String words) throws IOException {
    tiny(fault);
    Result result = check(check, "aarch64", "--emulate").get(0);
    assertFails(result, words);
    assertThat(result.steps()).isLessThanOrEqualTo(2);
    Path replay = folder.resolve("out/" + result.replay());
    assertThat(Invocation.of("replay", replay, folder).status()).isOne();
    tiny();
    assertThat(Invocation.of("replay", replay, folder).status()).isZero();
  }

  @Test
  void aWrongRuleThatNeedsNoProtectionIsToldOnce() throws IOException {
    tiny("-DFRAME_UNTOLD");
    assertThat(check("unwind,unwind.switch", "aarch64", "--emulate"))
        .filteredOn(result -> result.status() != Status.FAIL)
        .extracting(result -> result.check() + ": " + result.message())
        .containsExactly("hardening.unwind: " + FaultId.reportedBy("unwind.switch"));
  }

  @Test
  void aWrongSignatureGetsAProgram() throws IOException {
    tiny("-DUNSIGNED_ENTRY");
    Result result = check("pac", "aarch64", "--emulate").get(0);
    Path program = folder.resolve("fault.c");
    // A signature has 7 bits here, so a wrong one can pass by chance.
    String printed = "";
    for (int attempt = 0; attempt < 3 && !Files.exists(program); attempt++) {
      printed =
          Invocation.of(
                  "replay", folder.resolve("out/" + result.replay()), folder, "--emit-c", program)
              .out();
    }
    assertThat(printed.substring(printed.indexOf("Wrote ")))
        .contains(result.message().lines().findFirst().orElseThrow());
    TextFiles.write(program, TextFiles.read(program).replace("-DUNSIGNED_ENTRY", ""));
    shell("sh fault.c");
  }

  @Test
  void aSharedLibraryIsGuardedAndHeldToItsClaims() throws IOException {
    manifest("sources = ['adapter.c']", "ldflags = ['-L.', '-ltiny', '-Wl,-rpath," + folder + "']");
    String build = "aarch64-linux-gnu-gcc -shared -nostartfiles -o libtiny.so aarch64.S ";
    shell(build + "-DPADDED_EXPORT -DCLAIM=1");
    assertThat(check("bti,hardening.notes", "aarch64", "--emulate"))
        .extracting(Result::status)
        .containsExactly(Status.PASS, Status.PASS);
    shell(build + "-DPADDED_EXPORT -DLEAVE_BY_BR");
    assertFails(check("bti", "aarch64", "--emulate").get(0), "under BTI");
    shell(build + "-DCLAIM=1 -DUNPADDED_EXPORT");
    assertFails(check("notes", "aarch64").get(0), "libtiny.so claims BTI, but tiny_make has no");
  }

  @Test
  void aSwitchInTheCLibraryPassesOnlyIfThatIsGuarded() throws IOException {
    shell(
        "aarch64-linux-gnu-readelf -n $(aarch64-linux-gnu-gcc -print-file-name=libc.so.6) >notes");
    boolean guarded = Files.readString(folder.resolve("notes")).contains("BTI");
    manifest("sources = ['ucontext.c']");
    assertThat(check("bti", "aarch64", "--emulate").get(0).status())
        .isEqualTo(guarded ? Status.PASS : Status.SKIPPED);
  }

  @Test
  void aCpuWithoutTheProtectionsPassesNothing() throws IOException {
    manifest(
        "sources = ['adapter.c', 'aarch64.S']",
        "cflags = ['-DLEAVE_BY_BR', '-DUNSIGNED_ENTRY']",
        "[arch.aarch64]",
        "qemu = ['qemu-aarch64', '-cpu', 'cortex-a57']");
    assertThat(check("bti,hardening.pac", "aarch64", "--emulate"))
        .extracting(Result::status)
        .containsExactly(Status.SKIPPED, Status.SKIPPED);
  }

  private static void assertFails(Result result, String words) {
    assertThat(result.message()).contains(words);
    assertThat(result.status()).isEqualTo(Status.FAIL);
  }

  private void tiny(String... cflags) throws IOException {
    List<String> quoted = Stream.of(cflags).map(flag -> "'" + flag + "'").toList();
    manifest("sources = ['adapter.c']", "cflags = " + quoted, TINY);
  }

  private void manifest(String... lines) throws IOException {
    Files.writeString(
        folder.resolve("switchcheck.toml"), "name = 'tiny'\n" + String.join("\n", lines));
  }

  private void shell(String command) {
    Completed done =
        new LocalRunner()
            .run("cd " + Shell.quote(folder) + " && " + command, Duration.ofMinutes(1));
    assertThat(done.status()).as(done.output()).isZero();
  }

  private List<Result> check(String names, String archs, String... more) throws IOException {
    Path out = folder.resolve("out");
    Stream<Object> usual =
        Stream.of(
            "check",
            folder,
            "--checks=hardening." + names,
            "--arch=" + archs,
            "--tries=10",
            "--seed=1",
            "--strict",
            "--out=" + out);
    Invocation run = Invocation.of(Stream.concat(usual, Stream.of(more)).toArray());
    assertThat(out).as(run.err()).exists();
    return Invocation.results(out);
  }
}
