package dev.switchcheck.supervisor;

import dev.switchcheck.build.Executable;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.Shell;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSymbol;

/** Turns code addresses of a running agent into symbols and source lines. */
public final class Symbols {
  private final Executable executable;
  private final List<LoadedCode> loaded;

  Symbols(Executable executable, List<LoadedCode> loaded) {
    this.executable = executable;
    this.loaded = loaded;
  }

  /**
   * The frames from the innermost one to the first in the program itself, whose source is known.
   */
  public List<String> describeFrames(List<Long> frames) {
    List<String> lines = new ArrayList<>();
    for (long pc : frames) {
      Optional<LoadedCode> module = moduleAt(pc);
      boolean inProgram = module.isPresent() && module.get().path().isEmpty();
      if (lines.isEmpty() || inProgram) {
        lines.add((lines.isEmpty() ? "at " : "called from ") + describe(pc));
      }
      if (inProgram || module.isEmpty()) {
        break;
      }
    }
    return lines;
  }

  /** For example: swap+0x1c (switch.S:40). */
  public String describe(long pc) {
    Optional<LoadedCode> module = moduleAt(pc);
    if (module.isEmpty()) {
      return "0x%x, which is not code".formatted(pc);
    }
    long address = pc - module.get().bias();
    String path = module.get().path();
    if (!path.isEmpty()) {
      return "%s+0x%x".formatted(path.substring(path.lastIndexOf('/') + 1), address);
    }
    return symbolAt(address).orElse("0x%x".formatted(address)) + sourceLine(address);
  }

  private Optional<LoadedCode> moduleAt(long pc) {
    return loaded.stream().filter(module -> module.holds(pc)).findFirst();
  }

  /** The nearest symbol below, because assembly routines often have no type or size. */
  private Optional<String> symbolAt(long address) {
    try {
      return Stream.ofNullable(ElfFile.from(executable.file().toFile()).getSymbolTableSection())
          .flatMap(table -> Stream.of(table.symbols))
          .filter(symbol -> symbol.st_shndx > 0 && symbol.st_value <= address)
          .filter(
              symbol ->
                  symbol.getType() == ElfSymbol.STT_FUNC
                      || symbol.getType() == ElfSymbol.STT_NOTYPE)
          .filter(symbol -> symbol.getName() != null && symbol.getName().matches("[^$.].*"))
          .max(
              Comparator.comparing((ElfSymbol symbol) -> symbol.st_value)
                  .thenComparing(ElfSymbol::getBinding))
          .map(symbol -> "%s+0x%x".formatted(symbol.getName(), address - symbol.st_value));
    } catch (IOException e) {
      throw Problem.cannot("read " + executable.file(), e);
    }
  }

  private String sourceLine(long address) {
    List<String> command =
        List.of(
            executable.toolchain().gnu("addr2line"),
            "-s",
            "-e",
            executable.file().toString(),
            Long.toHexString(address));
    Completed answer =
        executable.runner().run(Shell.join(command) + " 2>/dev/null", Duration.ofMinutes(1));
    Matcher line = Pattern.compile("^[^?].*?:[1-9][0-9]*").matcher(answer.output());
    return answer.succeeded() && line.find() ? " (" + line.group() + ")" : "";
  }
}
