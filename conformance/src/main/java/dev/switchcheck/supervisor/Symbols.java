package dev.switchcheck.supervisor;

import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Toolchain;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.Shell;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSymbol;

/** Turns code addresses of a running agent into symbols and source lines. */
public final class Symbols {
  private static final Pattern EXPORTED =
      Pattern.compile("(?m)^(\\p{XDigit}{16}) (\\p{XDigit}{16}) [TW] (\\w+)");

  private final Executable executable;
  private final List<LoadedCode> loaded;

  Symbols(Executable executable, List<LoadedCode> loaded) {
    this.executable = executable;
    this.loaded = loaded;
  }

  /** The innermost frame in the program itself, after the library function that it called. */
  public List<String> describeFrames(List<Long> frames) {
    Optional<Long> inLibrary = Optional.empty();
    Optional<Long> own = Optional.empty();
    for (long pc : frames) {
      Optional<LoadedCode> module = moduleAt(pc);
      boolean inProgram = module.isPresent() && module.get().path().isEmpty();
      if (inProgram || module.isEmpty()) {
        own = Optional.of(pc);
        break;
      }
      inLibrary = Optional.of(pc);
    }
    List<Long> shown = Stream.concat(inLibrary.stream(), own.stream()).toList();
    return IntStream.range(0, shown.size())
        .mapToObj(i -> (i == 0 ? "at " : "called from ") + describe(shown.get(i)))
        .toList();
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
      String library = path.substring(path.lastIndexOf('/') + 1);
      return exportedAt(path, library, address)
          .map(symbol -> symbol + " (" + library + ")")
          .orElse("%s+0x%x".formatted(library, address));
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
          .map(
              symbol ->
                  "%s+0x%x".formatted(demangled(symbol.getName()), address - symbol.st_value));
    } catch (IOException e) {
      throw Problem.cannot("read " + executable.file(), e);
    }
  }

  /** Under QEMU a system library's path is the guest's, but the compiler knows the real file. */
  private Optional<String> exportedAt(String path, String library, long address) {
    Toolchain toolchain = executable.toolchain();
    String script =
        "file=$(%s %s); [ -f \"$file\" ] || file=%s; %s -DS --defined-only \"$file\""
            .formatted(
                Shell.join(toolchain.cc()),
                Shell.quote("-print-file-name=" + library),
                Shell.quote(path),
                toolchain.gnu("nm"));
    String listing = executable.runner().run(script, Duration.ofMinutes(1)).output();
    for (Matcher symbol = EXPORTED.matcher(listing); symbol.find(); ) {
      long offset = address - Long.parseUnsignedLong(symbol.group(1), 16);
      if (offset >= 0 && offset < Long.parseUnsignedLong(symbol.group(2), 16)) {
        return Optional.of("%s+0x%x".formatted(demangled(symbol.group(3)), offset));
      }
    }
    return Optional.empty();
  }

  private String demangled(String name) {
    if (!name.startsWith("_Z")) {
      return name;
    }
    String command = Shell.join(List.of(executable.toolchain().gnu("c++filt"), "-p", name));
    Completed answer = executable.runner().run(command, Duration.ofMinutes(1));
    return answer.succeeded() ? answer.output().strip() : name;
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
