package dev.switchcheck.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.target.Architecture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs an architecture's GCC and binutils on the harness's native sources. */
record NativeTools(Architecture arch, Path folder) {
  static final Path SOURCES =
      Path.of(System.getProperty("checkout"), "conformance/src/main/native").normalize();

  record ToolResult(int status, String output) {}

  ToolResult gcc(String... arguments) throws IOException, InterruptedException {
    List<String> all = new ArrayList<>(List.of("-std=gnu11", "-D_GNU_SOURCE"));
    for (String include : List.of(".", "include", "supervisor", "agent", "arch/" + arch)) {
      all.add("-I" + SOURCES.resolve(include));
    }
    all.addAll(arch.flags());
    all.addAll(arch.probeFlags());
    all.addAll(List.of(arguments));
    return run("gcc", all);
  }

  ToolResult run(String tool, List<String> arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(arch.triple() + "-" + tool));
    command.addAll(arguments);
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new ToolResult(process.waitFor(), output);
  }
}
