package dev.switchcheck.build;

import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.ar.ArArchiveEntry;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;

/** The libraries of a cell that were compiled before, and so not with its compiler and flags. */
public record Prebuilt(Cell cell) {
  private static final int MACHINE_OFFSET = 18;
  private static final byte[] ELF_MAGIC = {0x7f, 'E', 'L', 'F'};

  /** Their names, for the cell's label. */
  public List<String> names() {
    Manifest.Port port = cell.port();
    boolean linksOwnBuild =
        port.ldflags().stream().anyMatch(flag -> flag.contains(Manifest.BUILD_FOLDER));
    Stream<String> linked =
        port.ldflags().stream()
            .filter(flag -> flag.matches("-l.+") && !linksOwnBuild)
            .map(flag -> flag.startsWith("-l:") ? flag.substring(3) : "lib" + flag.substring(2))
            .filter(name -> !Dependencies.TOOLCHAIN.matcher(name + ".so").matches());
    return Stream.concat(files().map(file -> String.valueOf(file.getFileName())), linked)
        .distinct()
        .toList();
  }

  /** One that the manifest lists for all architectures, though it holds code for another. */
  public Optional<Path> forAnotherArchitecture() {
    return files()
        .filter(
            file ->
                cell.subject().ports().values().stream()
                    .allMatch(port -> port.sources().contains(file)))
        .filter(this::isForeign)
        .findFirst();
  }

  private Stream<Path> files() {
    return cell.port().sources().stream()
        .filter(
            file ->
                Language.of(file).orElseThrow() == Language.PREBUILT
                    && !file.startsWith(Manifest.BUILD_FOLDER));
  }

  /** Bitcode and thin archives are left to the linker. */
  private boolean isForeign(Path file) {
    try (InputStream input = new BufferedInputStream(Files.newInputStream(file))) {
      if (!file.toString().endsWith(".a")) {
        return isForeignElf(input);
      }
      ArArchiveInputStream archive = new ArArchiveInputStream(input);
      for (ArArchiveEntry member; (member = archive.getNextEntry()) != null; ) {
        if (member.getName().endsWith(".o")) {
          return isForeignElf(archive);
        }
      }
      return false;
    } catch (IOException e) {
      return false;
    }
  }

  private boolean isForeignElf(InputStream input) throws IOException {
    ByteBuffer header =
        ByteBuffer.wrap(input.readNBytes(MACHINE_OFFSET + 2)).order(cell.arch().byteOrder());
    return header.limit() > MACHINE_OFFSET + 1
        && header.slice(0, ELF_MAGIC.length).equals(ByteBuffer.wrap(ELF_MAGIC))
        && header.getShort(MACHINE_OFFSET) != cell.arch().elfMachine();
  }
}
