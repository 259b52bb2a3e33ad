package dev.switchcheck.hardening;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSection;
import net.fornwall.jelf.ElfSectionHeader;
import net.fornwall.jelf.ElfSymbol;
import net.fornwall.jelf.ElfSymbolTableSection;

/**
 * An object, a shared library or a program. All but its stack note is read as 64-bit little-endian.
 *
 * @param name as its author knows it: the source, or archive(member)
 * @param file the runner's file that holds it, which may be an archive
 */
record Binary(String name, Path file, ElfFile elf) {
  private static final int PT_GNU_STACK = 0x6474e551;
  private static final int SHF_ALLOC = 2;
  private static final int SHF_EXECINSTR = 4;
  private static final int RELOCATION_BYTES = 24;
  private static final Pattern LOADERS_LISTS =
      Pattern.compile("\\.rela\\.(preinit|init|fini)_array(\\.\\d+)?");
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
  record CodeLabel(String symbol, boolean isFunction, int firstWord) {}

  private record Relocation(ElfSymbol symbol, int type, long addend) {}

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

  PropertySection properties() {
    return section(".note.gnu.property")
        .map(Binary::contents)
        .map(PropertySection::of)
        .orElse(PropertySection.ABSENT);
  }

  /** Whether its notes set these bits of a GNU property. */
  boolean claims(long property, int bits) {
    return properties().claims(property, bits);
  }

  List<CodeLabel> exports() {
    return symbols().stream()
        .filter(symbol -> symbol.getBinding() != ElfSymbol.BINDING_LOCAL)
        .filter(symbol -> VISIBLE_OUTSIDE.contains(symbol.st_other & 3))
        .filter(this::isInCode)
        .map(symbol -> label(symbol, 0))
        .toList();
  }

  /** Of an object, its own constructors and destructors. */
  List<CodeLabel> calledByLoader() {
    return relocations(table -> LOADERS_LISTS.matcher(table.header.getName()).matches())
        .filter(relocation -> isInCode(relocation.symbol()))
        .map(relocation -> named(relocation.symbol(), relocation.addend()))
        .toList();
  }

  /** An assembler refers to a local function by its section and an offset. */
  private CodeLabel named(ElfSymbol base, long offset) {
    return symbols().stream()
        .filter(symbol -> symbol.st_shndx == base.st_shndx)
        .filter(symbol -> symbol.st_value == base.st_value + offset)
        .filter(symbol -> symbol.getName() != null && !symbol.getName().startsWith("$"))
        .findFirst()
        .map(symbol -> label(symbol, 0))
        .orElseGet(() -> label(base, offset));
  }

  private boolean isInCode(ElfSymbol symbol) {
    return symbol.st_shndx > 0 && isCode(elf.getSection(symbol.st_shndx));
  }

  private CodeLabel label(ElfSymbol symbol, long addend) {
    ElfSection section = elf.getSection(symbol.st_shndx);
    ByteBuffer code = contents(section);
    long offset = symbol.st_value + addend - section.header.sh_addr;
    return new CodeLabel(
        Objects.requireNonNullElse(symbol.getName(), "a function with no name"),
        symbol.getType() == ElfSymbol.STT_FUNC,
        offset >= 0 && offset + Integer.BYTES <= code.limit() ? code.getInt((int) offset) : 0);
  }

  /** Leaves out unwind tables and debugging information, which mention every function. */
  Stream<Reference> references() {
    return relocations(
            table ->
                !".rela.eh_frame".equals(table.header.getName())
                    && isLoaded(isObject() ? elf.getSection(table.header.sh_info) : table))
        .map(each -> new Reference(String.valueOf(each.symbol().getName()), each.type()));
  }

  private Stream<Relocation> relocations(Predicate<ElfSection> chosen) {
    List<ElfSymbol> symbols = symbols();
    return elf.sectionsOfType(ElfSectionHeader.SHT_RELA).stream()
        .filter(chosen)
        .map(Binary::contents)
        .flatMap(
            table ->
                IntStream.iterate(0, at -> at < table.limit(), at -> at + RELOCATION_BYTES)
                    .mapToObj(
                        at ->
                            new Relocation(
                                symbols.get(table.getInt(at + 12)),
                                table.getInt(at + 8),
                                table.getLong(at + 16))));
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
