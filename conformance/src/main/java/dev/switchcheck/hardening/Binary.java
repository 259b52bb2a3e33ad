package dev.switchcheck.hardening;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSection;
import net.fornwall.jelf.ElfSectionHeader;
import net.fornwall.jelf.ElfSymbol;
import net.fornwall.jelf.ElfSymbolTableSection;

/**
 * An object, a shared library or a program, in 64-bit little-endian ELF.
 *
 * @param name as its author knows it: the source, or archive(member)
 * @param file the runner's file that holds it, which may be an archive
 */
record Binary(String name, Path file, ElfFile elf) {
  private static final int PT_GNU_STACK = 0x6474e551;
  private static final int SHF_ALLOC = 2;
  private static final int SHF_EXECINSTR = 4;
  private static final int RELOCATION_BYTES = 24;
  private static final int NOTE_HEADER_BYTES = 16;
  private static final Set<Integer> VISIBLE_OUTSIDE = Set.of(0, 3); // default, protected

  /** What a file says of the stack. */
  enum StackNote {
    NOT_EXECUTABLE,
    EXECUTABLE,
    MISSING
  }

  /** A mention of a symbol by code or data. */
  record Reference(String symbol, int relocation) {}

  /** A label in code that other modules can reach, with the four bytes that follow it. */
  record Export(String symbol, boolean isFunction, int firstWord) {}

  boolean isObject() {
    return elf.e_type == ElfFile.ET_REL;
  }

  StackNote stackNote() {
    Optional<Boolean> executable =
        isObject()
            ? section(".note.GNU-stack").map(Binary::isCode)
            : IntStream.range(0, elf.e_phnum)
                .mapToObj(elf::getProgramHeader)
                .filter(segment -> segment.p_type == PT_GNU_STACK)
                .map(segment -> segment.isExecutable())
                .findFirst();
    return executable
        .map(yes -> yes ? StackNote.EXECUTABLE : StackNote.NOT_EXECUTABLE)
        .orElse(StackNote.MISSING);
  }

  /** Whether its notes set these bits of a GNU property. */
  boolean claims(int property, int bits) {
    ByteBuffer notes =
        section(".note.gnu.property").map(Binary::contents).orElse(ByteBuffer.allocate(0));
    int claimed = 0;
    for (int note = 0; note + NOTE_HEADER_BYTES <= notes.limit(); ) {
      int end = note + NOTE_HEADER_BYTES + padded(notes.getShort(note + 4));
      for (int at = note + NOTE_HEADER_BYTES;
          at + 12 <= Math.min(end, notes.limit());
          at += 8 + padded(notes.getShort(at + 4))) {
        claimed |= notes.getInt(at) == property ? notes.getInt(at + 8) : 0;
      }
      note = end;
    }
    return (claimed & bits) == bits;
  }

  private static int padded(short size) {
    return (Short.toUnsignedInt(size) + 7) & -8;
  }

  List<Export> exports() {
    return symbols().stream()
        .filter(symbol -> symbol.getBinding() != ElfSymbol.BINDING_LOCAL)
        .filter(symbol -> VISIBLE_OUTSIDE.contains(symbol.st_other & 3))
        .filter(symbol -> symbol.st_shndx > 0 && isCode(elf.getSection(symbol.st_shndx)))
        .map(this::export)
        .toList();
  }

  private Export export(ElfSymbol symbol) {
    ElfSection section = elf.getSection(symbol.st_shndx);
    ByteBuffer code = contents(section);
    long offset = symbol.st_value - section.header.sh_addr;
    return new Export(
        String.valueOf(symbol.getName()),
        symbol.getType() == ElfSymbol.STT_FUNC,
        offset >= 0 && offset + Integer.BYTES <= code.limit() ? code.getInt((int) offset) : 0);
  }

  /** Leaves out unwind tables and debugging information, which mention every function. */
  Stream<Reference> references() {
    List<ElfSymbol> symbols = symbols();
    return elf.sectionsOfType(ElfSectionHeader.SHT_RELA).stream()
        .filter(table -> !".rela.eh_frame".equals(table.header.getName()))
        .filter(table -> isLoaded(isObject() ? elf.getSection(table.header.sh_info) : table))
        .map(Binary::contents)
        .flatMap(
            table ->
                IntStream.iterate(0, at -> at < table.limit(), at -> at + RELOCATION_BYTES)
                    .mapToObj(
                        at ->
                            new Reference(
                                String.valueOf(symbols.get(table.getInt(at + 12)).getName()),
                                table.getInt(at + 8))));
  }

  private List<ElfSymbol> symbols() {
    ElfSymbolTableSection table =
        isObject() ? elf.getSymbolTableSection() : elf.getDynamicSymbolTableSection();
    return table == null ? List.of() : List.of(table.symbols);
  }

  private Stream<ElfSection> sections() {
    return IntStream.range(1, elf.e_shnum).mapToObj(elf::getSection);
  }

  private Optional<ElfSection> section(String wanted) {
    return sections().filter(section -> wanted.equals(section.header.getName())).findFirst();
  }

  private static boolean isLoaded(ElfSection section) {
    return (section.header.sh_flags & SHF_ALLOC) != 0;
  }

  private static boolean isCode(ElfSection section) {
    return (section.header.sh_flags & SHF_EXECINSTR) != 0;
  }

  private static ByteBuffer contents(ElfSection section) {
    return ByteBuffer.wrap(section.getData()).order(ByteOrder.LITTLE_ENDIAN);
  }
}
