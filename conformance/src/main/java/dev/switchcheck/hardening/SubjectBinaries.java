package dev.switchcheck.hardening;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.target.Hardening;
import dev.switchcheck.target.Optimisation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import org.apache.commons.compress.archivers.ar.ArArchiveEntry;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;

/**
 * The subject's own binaries: one object for each source, and all that it links prebuilt.
 *
 * @param unread the names of prebuilt files that hold no ELF, such as bitcode and thin archives
 */
record SubjectBinaries(Executable executable, List<Binary> binaries, List<String> unread) {
  private static final String ELF_MAGIC = "\177ELF";
  private static final String ARCHIVE_MAGIC = "!<arch>\n";

  /** A call into the C library that can change stacks. */
  private static final Pattern LIBC_SWITCH =
      Pattern.compile("(swap|set)context|_*(sig)?longjmp(_chk)?");

  /** As a hardened distribution would build it, unless the manifest has made its own choice. */
  static List<String> hardenedFlags(Cell cell) {
    List<String> own = cell.port().cflags();
    return cell.arch().hardening().notes().stream()
        .filter(notes -> own.stream().noneMatch(flag -> flag.startsWith(notes.option())))
        .map(Hardening.Notes::flag)
        .toList();
  }

  static SubjectBinaries of(CheckContext context) {
    return of(context, hardenedFlags(context.cell()));
  }

  /** Builds without link-time optimisation, under which an object holds no machine code. */
  static SubjectBinaries of(CheckContext context, List<String> flags) {
    Cell cell = context.cell();
    Optimisation opt = cell.opt().optimisesAtLinkTime() ? Optimisation.O2 : cell.opt();
    Stream<String> undo =
        cell.port().cflags().stream()
            .filter(flag -> flag.startsWith("-flto"))
            .map(any -> "-fno-lto");
    Variant variant = Variant.PLAIN.withSubjectFlags(Stream.concat(flags.stream(), undo).toList());
    Executable built = context.builder().build(cell.withOpt(opt), variant);
    SubjectBinaries parts = new SubjectBinaries(built, new ArrayList<>(), new ArrayList<>());
    Path folder = cell.subject().folder();

    built.objects().forEach((source, object) -> parts.add(nameOf(source, folder), object));
    built.libraries().forEach(file -> parts.add(nameOf(file, folder), file));
    return parts;
  }

  private static Path nameOf(Path file, Path folder) {
    Path relative = folder.relativize(file.normalize());
    return relative.toString().length() < file.normalize().toString().length()
        ? relative
        : file.normalize();
  }

  /** A program or shared library on the executable's runner. */
  static Binary linked(Executable executable, Path file) {
    return new Binary(file.toString(), file, ElfFile.from(read(executable, file)));
  }

  List<Binary> objects() {
    return binaries.stream().filter(Binary::isObject).toList();
  }

  Optional<String> switchInLibc() {
    return binaries.stream()
        .flatMap(Binary::references)
        .map(Binary.Reference::symbol)
        .filter(LIBC_SWITCH.asMatchPredicate())
        .findFirst();
  }

  /** What to say of a pass that does not cover everything. */
  Stream<String> caveats() {
    return unread.stream().map(name -> name + " was not examined: it is not ELF");
  }

  private void add(Path name, Path file) {
    byte[] bytes = read(executable, file);
    if (!startsWith(bytes, ARCHIVE_MAGIC)) {
      add(name.toString(), file, bytes);
      return;
    }
    try (ArArchiveInputStream archive = new ArArchiveInputStream(new ByteArrayInputStream(bytes))) {
      for (ArArchiveEntry member; (member = archive.getNextEntry()) != null; ) {
        if (!member.getName().isEmpty()) { // The index of symbols has no name.
          add(name + "(" + member.getName() + ")", file, archive.readAllBytes());
        }
      }
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  private void add(String name, Path file, byte[] bytes) {
    if (startsWith(bytes, ELF_MAGIC)) {
      binaries.add(new Binary(name, file, ElfFile.from(bytes)));
    } else {
      unread.add(name);
    }
  }

  private static boolean startsWith(byte[] bytes, String magic) {
    return new String(bytes, 0, Math.min(bytes.length, magic.length()), ISO_8859_1).equals(magic);
  }

  private static byte[] read(Executable executable, Path file) {
    Process cat = executable.runner().start(List.of("cat", file.toString()));
    try (InputStream contents = cat.getInputStream()) {
      byte[] bytes = contents.readAllBytes();
      if (cat.onExit().join().exitValue() != 0) {
        throw new Problem("cannot read " + file);
      }
      return bytes;
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  /** Whether the code that can hold the switch claims these bits of the architecture's property. */
  boolean switchClaims(CheckContext context, int bits) {
    long property = context.cell().arch().hardening().notes().orElseThrow().property();
    Predicate<Binary> claims = binary -> binary.claims(property, bits);
    // A compiler adds the note to any C file, but an assembly file has it on purpose.
    if (binaries.stream().filter(binary -> binary.name().matches(".*\\.[sS]")).anyMatch(claims)) {
      return true;
    }
    return binaries.stream().allMatch(claims)
        && (switchInLibc().isEmpty() || claims.test(libc(context)));
  }

  Binary libc(CheckContext context) {
    return linked(
        executable,
        context.builder().installation(context.cell()).libraries().resolve("libc.so.6"));
  }
}
