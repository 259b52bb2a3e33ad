package dev.switchcheck.build;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Runner;
import dev.switchcheck.runner.Shell;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a runner's tools say of themselves.
 *
 * @param libraries the folder that holds the target's C library
 * @param emulator such as "qemu 7.2"; empty if the cell runs natively
 */
public record Installation(String compilerVersion, Path libraries, String emulator) {
  private static final Pattern VERSION = Pattern.compile("version ([0-9]+\\.[0-9]+)");

  static Installation of(Toolchain toolchain, Runner runner) {
    String cc = Shell.join(toolchain.cc());
    String script =
        "%s --version | head -n 1; readlink -f \"$(%s -print-file-name=libc.so.6)\"; %s"
            .formatted(
                cc, cc, toolchain.isEmulated() ? Shell.join(toolchain.qemu()) + " --version" : "");
    String output = runner.run(script, Duration.ofMinutes(1)).output();
    List<String> lines = output.lines().toList();
    if (lines.size() < 2 || !lines.get(1).startsWith("/")) {
      throw new Problem(cc + " does not answer as a C compiler would:\n" + output);
    }
    Matcher version = VERSION.matcher(String.join(" ", lines.subList(2, lines.size())));
    String emulator = version.find() ? "qemu " + version.group(1) : "qemu";
    return new Installation(
        lines.get(0),
        Path.of(lines.get(1)).resolveSibling(".").normalize(),
        toolchain.isEmulated() ? emulator : "");
  }

  List<String> emulatorCommand(Toolchain toolchain) {
    if (!toolchain.isEmulated()) {
      return List.of();
    }
    List<String> command = new ArrayList<>(toolchain.qemu());
    if (!command.contains("-cpu")) {
      command.addAll(toolchain.cell().arch().qemuOptions());
    }
    if (toolchain.isCross()) {
      // The loader must get the C library that it came with, not a multiarch one beside it.
      command.addAll(
          List.of(
              "-L",
              libraries.resolve("..").normalize().toString(),
              "-E",
              "LD_LIBRARY_PATH=" + libraries));
    }
    return command;
  }
}
