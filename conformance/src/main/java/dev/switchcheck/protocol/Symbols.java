package dev.switchcheck.protocol;

import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Toolchain;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.target.Architecture;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSymbol;

/** Turns code addresses of a running agent into symbols and source lines. */
public final class Symbols {
  private static final Pattern EXPORTED =
      Pattern.compile("(?m)^(\\p{XDigit}+) (\\p{XDigit}+) [TW] (\\w+)");

  private static final Set<Integer> CODE =
      Set.of((int) ElfSymbol.STT_FUNC, (int) ElfSymbol.STT_NOTYPE);

  /** SCA_NULL_PC in wire.h. */
  private static final long NULL_PC = 1;

  private final Executable executable;
  private final List<LoadedCode> loaded;

  Symbols(Executable executable, List<LoadedCode> loaded) {
    this.executable = executable;
    this.loaded = loaded;
  }

  /** The innermost frame in the program itself, after the library function that it called. */
  public List<String> describeFrames(List<Long> frames) {
    int own = (int) frames.stream().takeWhile(this::isInLibrary).count();
    List<Long> shown = frames.subList(Math.max(0, own - 1), Math.min(frames.size(), own + 1));
    return IntStream.range(0, shown.size())
        .mapToObj(
            i -> i == 0 ? "at " + describe(shown.get(i)) : "called from " + caller(shown.get(i)))
        .toList();
  }

  /** The probes call nothing in a library, so the frame between was left by a tail call. */
  private String caller(long pc) {
    String place = describe(pc);
    return place.startsWith("sca_probe_") ? "the subject's switch, by a tail call" : place;
  }

  /** The names in {@link #describeFrames}, without the places in them. */
  public List<String> functions(List<Long> frames) {
    return describeFrames(frames).stream().map(line -> line.replaceFirst("\\+0x.*", "")).toList();
  }

  private boolean isInLibrary(long pc) {
    return moduleAt(pc).filter(module -> !module.path().isEmpty()).isPresent();
  }

  /** For example: swap+0x1c (switch.S:40). */
  public String describe(long pc) {
    if (pc == NULL_PC) {
      return "address 0: a call through a null pointer, or a return address that is zero";
    }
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
    return symbolAt(address)
        .map(symbol -> symbol + sourceLine(address))
        .orElse("0x%x, in code that has no symbol".formatted(address));
  }

  private Optional<LoadedCode> moduleAt(long pc) {
    return loaded.stream().filter(module -> module.holds(pc)).findFirst();
  }

  /** The nearest symbol below, because assembly routines often have no type or size. */
  private Optional<String> symbolAt(long address) {
    try {
      return Stream.ofNullable(ElfFile.from(executable.file().toFile()).getSymbolTableSection())
          .flatMap(table -> Stream.of(table.symbols))
          .filter(symbol -> symbol.st_shndx > 0 && start(symbol.st_value) <= address)
          .filter(symbol -> CODE.contains(symbol.getType()))
          .filter(symbol -> symbol.getName() != null && symbol.getName().matches("[^$.].*"))
          .max(
              Comparator.comparing((ElfSymbol symbol) -> start(symbol.st_value))
                  .thenComparing(ElfSymbol::getBinding))
          .filter(
              symbol -> symbol.st_size == 0 || address < start(symbol.st_value) + symbol.st_size)
          .map(symbol -> place(symbol.getName(), address - start(symbol.st_value)));
    } catch (IOException e) {
      throw Problem.cannot("read " + executable.file(), e);
    }
  }

  /** Under QEMU a system library's path is the guest's, but the compiler knows the real file. */
  private Optional<String> exportedAt(String path, String library, long address) {
    Toolchain toolchain = executable.toolchain();
    String script =
        "file=$(%s %s); case $file in /*) ;; *) file=%s ;; esac; %s -DS --defined-only \"$file\""
            .formatted(
                Shell.join(toolchain.cc()),
                Shell.quote("-print-file-name=" + library),
                Shell.path(path),
                toolchain.gnu("nm"));
    String listing = output(script).orElse("");
    for (Matcher symbol = EXPORTED.matcher(listing); symbol.find(); ) {
      long offset = address - start(Long.parseUnsignedLong(symbol.group(1), 16));
      if (offset >= 0 && offset < Long.parseUnsignedLong(symbol.group(2), 16)) {
        return Optional.of(place(symbol.group(3), offset));
      }
    }
    return Optional.empty();
  }

  /** Arm marks the symbol of Thumb code by its lowest bit. */
  private long start(long value) {
    return executable.toolchain().cell().arch().has(Architecture.Trait.MARKED_CODE)
        ? value & ~1
        : value;
  }

  private String place(String name, long offset) {
    String demangle = executable.toolchain().gnu("c++filt") + " -p " + Shell.quote(name);
    return "%s+0x%x"
        .formatted(name.startsWith("_Z") ? output(demangle).orElse(name) : name, offset);
  }

  private String sourceLine(long address) {
    String script =
        "%s -s -e %s %x"
            .formatted(
                executable.toolchain().gnu("addr2line"), Shell.path(executable.file()), address);
    Matcher line = Pattern.compile("^[^?].*?:[1-9][0-9]*").matcher(output(script).orElse(""));
    return line.find() ? " (" + line.group() + ")" : "";
  }

  private Optional<String> output(String script) {
    Completed answer = executable.runner().run(script + " 2>/dev/null", Duration.ofMinutes(1));
    return answer.succeeded() ? Optional.of(answer.output().strip()) : Optional.empty();
  }
}
