package dev.switchcheck.build;

import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The versions of a runner's tools, and where its C library is.
 *
 * @param libraries the folder of the target's C library, which only QEMU needs
 * @param emulator such as "qemu 7.2"; empty if the cell runs natively
 */
public record Installation(String compilerVersion, Path libraries, String emulator) {
  private static final Pattern VERSION = Pattern.compile("version ([0-9]+\\.[0-9]+)");

  /** A compiler that cannot find a file prints its bare name, and exits 0. */
  private static final String QUESTIONS =
      "%s --version | head -n 1; libc=$(%s -print-file-name=libc.so.6);"
          + " [ \"$libc\" = libc.so.6 ] && echo none || readlink -e -- \"$libc\" || echo none; %s";

  static Installation of(Toolchain toolchain, Runner runner) {
    String cc = Shell.join(toolchain.cc());
    String qemu = toolchain.isEmulated() ? Shell.join(toolchain.qemu()) + " --version" : "";
    String output = runner.run(QUESTIONS.formatted(cc, cc, qemu), Duration.ofMinutes(1)).output();
    List<String> lines = output.lines().toList();
    if (lines.size() < 2 || !lines.get(1).matches("/.*|none")) {
      throw new Problem(cc + " does not answer as a C compiler would:\n" + output);
    }
    if (toolchain.isCross() && lines.get(1).equals("none")) {
      throw new Problem(cc + " finds no libc.so.6; install the C library for its target");
    }
    Matcher version = VERSION.matcher(String.join(" ", lines.subList(2, lines.size())));
    String emulator = version.find() ? "qemu " + version.group(1) : "qemu";
    Path libraries = Path.of(lines.get(1)).resolveSibling("");
    return new Installation(lines.get(0), libraries, toolchain.isEmulated() ? emulator : "");
  }

  List<String> emulatorCommand(Toolchain toolchain) {
    if (!toolchain.isEmulated()) {
      return List.of();
    }
    List<String> command = new ArrayList<>(toolchain.qemu());
    if (!command.contains("-cpu")) {
      command.addAll(toolchain.cell().arch().qemu().stream().skip(1).toList());
    }
    if (toolchain.isCross()) {
      // The loader must get the C library that it came with, not a multiarch one beside it.
      // QEMU looks under -L first. A whole path in -E would be cut at a comma or a colon.
      command.addAll(List.of("-L", libraries.resolve("..").normalize().toString()));
      command.addAll(List.of("-E", "LD_LIBRARY_PATH=/" + libraries.getFileName()));
    }
    return command;
  }
}
