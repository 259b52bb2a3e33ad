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
 * @param libraries the prebuilt objects and libraries that the linker read for the subject's sake,
 *     which may exist only on the runner
 */
public record Executable(
    Path file,
    List<String> emulator,
    Map<Path, Path> objects,
    List<Path> libraries,
    Toolchain toolchain,
    Runner runner) {

  /** The command that runs it. Lazy binding would use kilobytes of a coroutine's stack. */
  public List<String> command() {
    List<String> command = new ArrayList<>(List.of("env", "LD_BIND_NOW=1"));
    command.addAll(emulator);
    command.add(file.toString());
    return command;
  }
}
