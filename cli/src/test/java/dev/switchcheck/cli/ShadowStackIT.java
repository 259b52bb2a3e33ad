package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.switchcheck.check.FaultId;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A switch that keeps the shadow stack passes, and each way to get that wrong fails. */
class ShadowStackIT {
  private static final Path SOURCES = FaultLibrary.SOURCES.resolve("hardening");
  static final String NEW_QEMU = "qemu-execve-aarch64";
  private static final String WRONG_RETURN = "a ret does not go to the address on the shadow stack";
  private static final String NO_TOKEN = "rstorssp finds no restore token";

  @TempDir private Path folder;

  @Test
  void cetIsEnforcedOnAnyMachine() throws IOException {
    Map<String, Result> results = checkAll("x86_64", "hardening.cet", "");
    assertVerdicts(
        results,
        Map.of(
            "NO_SHADOW_SWITCH",
            WRONG_RETURN,
            "LEAVE_BY_JUMP",
            WRONG_RETURN,
            "NO_TOKEN",
            NO_TOKEN,
            "NO_WAY_BACK",
            NO_TOKEN));
    assertReplays(results.get("LEAVE_BY_JUMP"));
  }

  @Test
  void gcsIsEnforcedByANewQemu() throws IOException {
    assumeNewQemu();
    Map<String, Result> results =
        checkAll("aarch64", "hardening.gcs", "qemu = ['" + NEW_QEMU + "']");
    assertVerdicts(
        results,
        Map.of(
            "NO_SHADOW_SWITCH",
            "under GCS",
            "LEAVE_BY_JUMP",
            "under GCS",
            "NO_TOKEN",
            "shadow_make",
            "NO_WAY_BACK",
            "shadow_switch"));
    assertReplays(results.get("LEAVE_BY_JUMP"));
  }

  @ParameterizedTest
  @CsvSource({"x86_64, CET", "aarch64, GCS"})
  void unwindRulesAreTriedWithTheShadowStackOn(String arch, String feature) throws IOException {
    String tools = "";
    if (arch.equals("aarch64")) {
      assumeNewQemu();
      tools = "qemu = ['" + NEW_QEMU + "']";
    }
    Map<String, Result> results =
        check(
            arch,
            "hardening.unwind",
            List.of(shadowed("LEGAL", arch, tools), shadowed("STALE_UNWIND_RULE", arch, tools)));

    assertThat(results.get("LEGAL").status()).as("%s", results).isEqualTo(Status.PASS);
    assertThat(results.get("LEGAL").message()).doesNotContain(feature);
    assertThat(results.get("STALE_UNWIND_RULE").message())
        .contains("a backtrace does not end cleanly", "shadow_switch", "with " + feature + " on");
    assertReplays(results.get("STALE_UNWIND_RULE"));
  }

  @Test
  void aWrongReturnIsToldOnce() throws IOException {
    Path subject = shadowed("NO_SHADOW_SWITCH", "x86_64", "");
    assertThat(run("x86_64", "hardening.cet,hardening.unwind", List.of(subject)))
        .filteredOn(result -> result.status() != Status.FAIL)
        .extracting(result -> result.check() + ": " + result.message())
        .containsExactly("hardening.unwind: " + FaultId.reportedBy("hardening.cet"));
  }

  @Test
  void shadowStacksAreFreedAndTheirLackIsNoticed() throws IOException {
    List<Path> subjects = new ArrayList<>();
    for (String macro :
        List.of(
            "LEGAL",
            "POOLED",
            "NEVER_UNMAPPED",
            "UNMAPPED_IN_PART",
            "REFUSAL_IGNORED",
            "REFUSAL_LEAKS")) {
      subjects.add(subject(macro, "shadow_coroutines.c", "shadow_", List.of(macro), "x86_64", ""));
    }
    Map<String, Result> results = check("x86_64", "hardening.cet", subjects);

    assertThat(results.get("LEGAL").status()).as("%s", results).isEqualTo(Status.PASS);
    assertThat(results.get("POOLED").status()).as("%s", results).isEqualTo(Status.PASS);
    assertThat(results.get("NEVER_UNMAPPED").message()).contains("8192 bytes of shadow stack");
    assertThat(results.get("UNMAPPED_IN_PART").message()).contains("4096 bytes of shadow stack");
    assertThat(results.get("REFUSAL_IGNORED").message()).contains(NO_TOKEN);
    assertThat(results.get("REFUSAL_LEAKS").message()).contains("each refused creation leaks");
    assertReplays(results.get("NEVER_UNMAPPED"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"swco", "swco-inline", "swco-context"})
  void swcoKeepsBothKindsOfShadowStack(String name) throws IOException {
    Path subject = Invocation.CHECKOUT.resolve("subjects").resolve(name);
    assertThat(run("x86_64", "hardening.cet,hardening.unwind", List.of(subject)))
        .extracting(Result::status)
        .containsExactly(Status.PASS, Status.PASS);

    assumeNewQemu();
    TextFiles.write(
        folder.resolve(Manifest.FILE_NAME),
        withNewQemu(subject)
            .replaceAll(
                "\"(?=\\.\\./|\\w+\\.c\")", "\"" + Matcher.quoteReplacement(subject + "/")));
    assertThat(run("aarch64", "hardening.gcs,hardening.unwind", List.of(folder)))
        .extracting(result -> result.status() + result.message())
        .containsExactly("pass", "pass");
  }

  /** The manifest in this folder, changed to name a QEMU that enforces GCS. */
  static String withNewQemu(Path subject) {
    return TextFiles.read(subject.resolve(Manifest.FILE_NAME))
        .replace("[arch.aarch64]", "[arch.aarch64]\nqemu = ['" + NEW_QEMU + "']");
  }

  private static void assumeNewQemu() {
    assumeTrue(
        System.getenv("CI") != null || shell("command -v " + NEW_QEMU).succeeded(),
        NEW_QEMU + " is not on PATH");
  }

  @Test
  void clangsAgentKeepsAShadowStackToo() {
    Invocation run =
        Invocation.of(
            "check",
            "swco",
            "--arch=x86_64",
            "--compiler=clang",
            "--opt=O2",
            "--checks=hardening.cet",
            "--tries=5",
            "--strict",
            "--runner=local",
            "--out",
            folder);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
  }

  @Test
  void aCpuWithoutGcsPassesNothing() throws IOException {
    Path subject =
        shadowed("NO_SHADOW_SWITCH", "aarch64", "qemu = ['qemu-aarch64', '-cpu', 'cortex-a57']");
    Result result = check("aarch64", "hardening.gcs", List.of(subject)).get("NO_SHADOW_SWITCH");
    assertThat(result.status()).isEqualTo(Status.SKIPPED);
    assertThat(result.message()).contains("QEMU 10.2");
  }

  private static void assertVerdicts(Map<String, Result> results, Map<String, String> faults) {
    for (String legal : List.of("LEGAL", "LEAVE_BY_JUMP+POPS_SHADOW")) {
      assertThat(results.get(legal).status()).as("%s", results.get(legal)).isEqualTo(Status.PASS);
    }
    assertThat(results.get("no-claim").status()).isEqualTo(Status.UNSUPPORTED);
    faults.forEach(
        (fault, words) -> {
          Result result = results.get(fault);
          assertThat(result.status()).as("%s", result).isEqualTo(Status.FAIL);
          assertThat(result.message()).as(fault).contains(words);
          assertThat(result.steps()).as(fault).isLessThanOrEqualTo(3);
        });
  }

  private void assertReplays(Result result) {
    Invocation replay = Invocation.of("replay", folder.resolve("out/" + result.replay()));
    assertThat(replay.status()).as(replay.out() + replay.err()).isOne();
  }

  private Map<String, Result> checkAll(String arch, String check, String tools) throws IOException {
    List<Path> subjects = new ArrayList<>();
    subjects.add(subject("no-claim", "adapter.c", "", List.of(), arch, tools));
    for (String macros :
        List.of(
            "LEGAL",
            "LEAVE_BY_JUMP+POPS_SHADOW",
            "NO_SHADOW_SWITCH",
            "LEAVE_BY_JUMP",
            "NO_TOKEN",
            "NO_WAY_BACK")) {
      subjects.add(shadowed(macros, arch, tools));
    }
    return check(arch, check, subjects);
  }

  private Path shadowed(String macros, String arch, String tools) {
    return subject(
        macros, "shadow_adapter.c", "shadow_", List.of(macros.split("\\+", -1)), arch, tools);
  }

  private Path subject(
      String name, String adapter, String prefix, List<String> macros, String arch, String tools) {
    Path manifest = folder.resolve(name).resolve(Manifest.FILE_NAME);
    TextFiles.write(
        manifest,
        "name = '%s'\nsources = ['%s', '%s']\ncflags = %s\n[arch.%s]\n%s\n"
            .formatted(
                name,
                SOURCES.resolve(adapter),
                SOURCES.resolve(prefix + arch + ".S"),
                macros.stream().map(macro -> "'-D" + macro + "'").toList(),
                arch,
                tools));
    return manifest;
  }

  private Map<String, Result> check(String arch, String check, List<Path> subjects)
      throws IOException {
    return run(arch, check, subjects).stream()
        .collect(Collectors.toMap(Result::subject, result -> result));
  }

  private List<Result> run(String arch, String checks, List<Path> subjects) throws IOException {
    Path out = folder.resolve("out");
    List<Object> command =
        new ArrayList<>(
            List.of(
                "check",
                "--arch=" + arch,
                "--checks=" + checks,
                "--tries=20",
                "--seed=1",
                "--strict",
                "--out=" + out));
    if (arch.equals("aarch64")) {
      command.add("--emulate");
    }
    command.addAll(subjects);
    Invocation run = Invocation.of(command.toArray());
    assertThat(out).as(run.err()).exists();
    return Invocation.results(out);
  }

  private static Completed shell(String command) {
    return new LocalRunner().run(command, Duration.ofMinutes(1));
  }
}
