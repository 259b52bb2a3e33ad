package dev.switchcheck.build;

import dev.switchcheck.runner.Runner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A built program, readable both here and on the runner.
 *
 * @param emulator the QEMU command to put before it; empty if it runs natively
 * @param objects each source's object file, if the variant keeps them
 */
public record Executable(
    Path file, List<String> emulator, Map<Path, Path> objects, Toolchain toolchain, Runner runner) {

  /** The subject's own prebuilt objects and libraries, whether sources or named by its flags. */
  public List<Path> prebuilt() {
    return Inputs.of(toolchain.cell()).stream().filter(Inputs::isLibrary).toList();
  }

  /** The command that runs it. Lazy binding would use kilobytes of a coroutine's stack. */
  public List<String> command() {
    List<String> command = new ArrayList<>(List.of("env", "LD_BIND_NOW=1"));
    command.addAll(emulator);
    command.add(file.toString());
    return command;
  }
}
