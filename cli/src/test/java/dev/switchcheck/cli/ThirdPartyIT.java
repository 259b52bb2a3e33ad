package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Toolchain;
import dev.switchcheck.build.Variant;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps docs/third-party.md true: the verdicts, and the programs that confirm them. */
class ThirdPartyIT {
  private static final Path FINDINGS = Invocation.CHECKOUT.resolve("docs/findings");
  private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

  /** Each program, by the check whose verdict it confirms. */
  private static final Map<String, String> PROGRAMS =
      Map.of(
          "fp.isolation",
          "rounding.cc",
          "alignment.entry",
          "alignment.cc",
          "unwind.tables",
          "backtrace.cc",
          "registers.float",
          "doubles.cc",
          "guard.private",
          "overflow.cc",
          "unwind.frame-pointers",
          "frame_chain.cc",
          "unwind.exceptions",
          "exceptions.cc",
          "hardening.bti",
          "landing_pad.cc",
          "thread.migration",
          "migration.cc");

  private static final List<String> MUST_PASS =
      List.of("schedule.order", "registers.integer", "stack.contents", "stack.bounds");

  @TempDir Path out;

  @ParameterizedTest(name = "{0} on {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ucontext      | UCONTEXT | x86_64  |          | unwind.frame-pointers unwind.exceptions
          ucontext      | UCONTEXT | aarch64 |          | unwind.exceptions
          ucontext      | UCONTEXT | riscv64 |          | unwind.exceptions
          ucontext      | UCONTEXT | armv7   |          | alignment.entry unwind.exceptions
          ucontext      | UCONTEXT | i386    |          | fp.isolation unwind.frame-pointers unwind.exceptions
          ucontext      | UCONTEXT | ppc64le |          | unwind.tables unwind.exceptions
          ucontext      | UCONTEXT | s390x   |          | unwind.exceptions
          boost-context | BOOST    | x86_64  |          | unwind.frame-pointers unwind.exceptions
          boost-context | BOOST    | aarch64 |          | fp.isolation unwind.frame-pointers unwind.exceptions hardening.bti
          boost-context | BOOST    | riscv64 | trixie   | fp.isolation unwind.frame-pointers unwind.exceptions
          boost-context | BOOST    | armv7   |          | fp.isolation unwind.exceptions
          boost-context | BOOST    | i386    | bookworm | alignment.entry unwind.frame-pointers unwind.exceptions
          boost-context | BOOST    | ppc64le | bookworm | registers.float fp.isolation unwind.exceptions
          libpcl        | PCL      | x86_64  | bookworm | guard.private unwind.frame-pointers unwind.exceptions thread.migration
          libpcl        | PCL      | aarch64 | bookworm | guard.private unwind.exceptions hardening.bti thread.migration
          """)
  void verdictsHoldWithAndWithoutTheHarness(
      String subject, String macro, String arch, @Nullable String onlyIn, String findings)
      throws IOException {
    Environment environment = Environment.open();
    // Only another architecture's packages need an image, which is slow to build.
    RunnerChoice where =
        arch.equals(Tinyco.HOST) || subject.equals("ucontext")
            ? RunnerChoice.LOCAL
            : RunnerChoice.CONTAINER;
    assumeTrue(
        where == RunnerChoice.LOCAL
            || arch.equals("aarch64")
            || Boolean.getBoolean("third-party.everywhere"),
        "scripts/campaigns.sh builds the other images");
    try (Runners runners = environment.runners(where, System.err::println)) {
      if (where == RunnerChoice.CONTAINER) {
        requireEngine(runners);
      }
      if (onlyIn != null) {
        requireRelease(
            onlyIn,
            subject + " for " + arch,
            runners.builderFor(cell(environment, "ucontext", arch)).runner());
      }

      Map<String, Status> verdicts = check(subject, arch, where.name().toLowerCase(Locale.ROOT));

      assertThat(MUST_PASS).allSatisfy(id -> assertThat(verdicts).containsEntry(id, Status.PASS));
      assertThat(
              verdicts.keySet().stream()
                  .filter(id -> verdicts.get(id) == Status.WARN || verdicts.get(id) == Status.FAIL))
          .containsExactlyInAnyOrder(findings.split(" "));
      Cell cell = cell(environment, subject, arch);
      for (String id : findings.split(" ")) {
        Completed run = confirm(runners.builderFor(cell), cell, macro, PROGRAMS.get(id));
        assertThat(run.output()).as(id).contains("FOUND: ");
        assertThat(run.status()).as(id).isEqualTo(1);
      }
    }
  }

  @Test
  void theProgramsFindNothingWhereTheHarnessFindsNothing() {
    Environment environment = Environment.open();
    try (Runners runners = environment.runners(RunnerChoice.LOCAL, System.err::println)) {
      Cell cell = cell(environment, "ucontext", "aarch64");
      for (String program :
          List.of(
              "rounding.cc",
              "frame_chain.cc",
              "migration.cc",
              "alignment.cc",
              "backtrace.cc",
              "doubles.cc")) {
        Completed run = confirm(runners.builderFor(cell), cell, "UCONTEXT", program);
        assertThat(run.output()).as(program).contains("not found: ");
        assertThat(run.status()).as(program).isZero();
      }
    }
  }

  private static void requireEngine(Runners runners) {
    runners
        .engineProblem()
        .ifPresent(
            problem -> {
              assertThat(System.getProperty("runner")).as(problem).isNotEqualTo("container");
              skip(problem);
            });
  }

  private static void requireRelease(String release, String what, Runner runner) {
    if (!runner.run("cat /etc/os-release", TIME_LIMIT).output().contains(release)) {
      skip("Debian has " + what + " only in " + release + ", and this is another release");
    }
  }

  private static void skip(String reason) {
    System.err.println("Third-party test skipped: " + reason);
    abort(reason);
  }

  private static Cell cell(Environment environment, String subject, String arch) {
    return new Cell(
        environment.subjects().find(subject),
        Architectures.named(arch),
        Compiler.GCC,
        Optimisation.O2,
        false);
  }

  private Map<String, Status> check(String subject, String arch, String runner) throws IOException {
    String checks = String.join(",", MUST_PASS) + "," + String.join(",", PROGRAMS.keySet());
    Invocation run =
        Invocation.of(
            "check",
            subject,
            "--arch",
            arch,
            "--runner",
            runner,
            "--checks",
            checks,
            "--opt=O2",
            "--tries",
            2,
            "--seed",
            1,
            "--out",
            out);
    assertThat(run.status()).as(run.out() + run.err()).isLessThan(2);
    List<Result> results = Invocation.results(out);
    assertThat(results).extracting(each -> each.cell().runner()).containsOnly(runner);
    return results.stream().collect(Collectors.toMap(Result::check, Result::status));
  }

  /** Builds and runs a program as the docs say to. */
  private Completed confirm(Builder builder, Cell cell, String macro, String program) {
    Toolchain toolchain = builder.toolchain(cell);
    Path source = FINDINGS.resolve(program);
    builder
        .runner()
        .send(List.of(source, FINDINGS.resolve("library.h"), FINDINGS.resolve("unwinder.h")));
    List<String> build = new ArrayList<>(toolchain.cxx());
    build.addAll(
        List.of("-Wall", "-Wextra", "-Werror", "-O1", "-fno-omit-frame-pointer", "-D" + macro));
    Path finding = out.resolve("finding");
    build.addAll(List.of(source.toString(), "-o", finding.toString()));
    build.addAll(cell.port().ldflags());
    if (program.equals("landing_pad.cc")) {
      build.add("-mbranch-protection=bti");
    }
    String emulator = Shell.join(builder.build(cell, Variant.PLAIN).emulator());
    String command =
        "mkdir -p %s && %s && %s %s"
            .formatted(Shell.quote(out), Shell.join(build), emulator, Shell.quote(finding));
    return builder.runner().run(command, TIME_LIMIT);
  }
}
