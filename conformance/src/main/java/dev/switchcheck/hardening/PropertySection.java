package dev.switchcheck.hardening;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The contents of a 64-bit file's .note.gnu.property section.
 *
 * @param words the first four bytes of each property before any defect, by its type
 * @param defect how the section departs from its format
 */
record PropertySection(Map<Integer, Integer> words, Optional<String> defect) {
  static final PropertySection ABSENT = new PropertySection(Map.of(), Optional.empty());

  private static final int NOTE_HEADER_BYTES = 16;
  private static final int PROPERTY_HEADER_BYTES = 8;
  private static final int NT_GNU_PROPERTY_TYPE_0 = 5;
  private static final int OWNER = 0x554e47; // "GNU" and a zero

  static PropertySection of(ByteBuffer section) {
    Map<Integer, Integer> words = new HashMap<>();
    Optional<String> defect = Optional.empty();
    while (defect.isEmpty() && section.hasRemaining()) {
      defect = readNote(section, words);
    }
    return new PropertySection(Map.copyOf(words), defect);
  }

  boolean claims(long property, int bits) {
    return (words.getOrDefault((int) property, 0) & bits) == bits;
  }

  private static Optional<String> readNote(ByteBuffer section, Map<Integer, Integer> words) {
    if (section.remaining() < NOTE_HEADER_BYTES) {
      return Optional.of("it ends inside a note's header");
    }
    int ownerBytes = section.getInt();
    long bytes = Integer.toUnsignedLong(section.getInt());
    int type = section.getInt();
    if (ownerBytes != Integer.BYTES || section.getInt() != OWNER) {
      return Optional.of("its owner is not \"GNU\" with a size of 4");
    }
    if (type != NT_GNU_PROPERTY_TYPE_0) {
      return Optional.of("its type is %d, not %d".formatted(type, NT_GNU_PROPERTY_TYPE_0));
    }
    if (bytes % Long.BYTES != 0 || bytes > section.remaining()) {
      return Optional.of(
          "its data size is %d, which must be a multiple of 8, and %d bytes follow"
              .formatted(bytes, section.remaining()));
    }
    long end = section.position() + bytes;
    while (end - section.position() >= PROPERTY_HEADER_BYTES) {
      int property = section.getInt();
      long size = Integer.toUnsignedLong(section.getInt());
      if (size > end - section.position()) {
        return Optional.of("property 0x%x does not fit in it".formatted(property));
      }
      if (size >= Integer.BYTES) {
        words.merge(property, section.getInt(section.position()), (some, more) -> some | more);
      }
      section.position(section.position() + (int) ((size + 7) & -8));
    }
    return Optional.empty();
  }
}
