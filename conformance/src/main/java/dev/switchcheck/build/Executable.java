package dev.switchcheck.build;

import dev.switchcheck.host.Runner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A built program, readable both here and on the runner.
 *
 * @param emulator the QEMU command to put before it; empty if it runs natively
 * @param objects each source's object file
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

  /**
   * The command that runs it. Lazy binding would use kilobytes of a coroutine's stack. It does not
   * use env, which takes any path with "=" in it for an assignment.
   */
  public List<String> command() {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "export LD_BIND_NOW=1; exec \"$@\"", "sh"));
    command.addAll(emulator);
    command.add(file.toString());
    return command;
  }
}
