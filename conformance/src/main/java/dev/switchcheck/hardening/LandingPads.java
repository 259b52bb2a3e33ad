package dev.switchcheck.hardening;

import dev.switchcheck.target.Hardening;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds functions that lack a landing pad, though the loader or a shared library's PLT jumps to
 * them.
 */
final class LandingPads {
  /** The bit of the property that claims them. */
  static final int CLAIM = 1;

  private static final String ADAPTER_PREFIX = "sc_";

  private final Hardening.Notes notes;
  private final Set<String> called = new HashSet<>();
  private final Set<String> addressTaken = new HashSet<>();

  LandingPads(Hardening.Notes notes, List<Binary> objects) {
    this.notes = notes;
    objects.stream()
        .flatMap(Binary::references)
        .forEach(
            reference ->
                (notes.directCalls().contains(reference.relocation()) ? called : addressTaken)
                    .add(reference.symbol()));
  }

  List<String> missingFrom(Binary object) {
    return Stream.concat(
            object.exports().stream().filter(this::isCallable), object.calledByLoader().stream())
        .filter(label -> !notes.pads().contains(Integer.toUnsignedLong(label.firstWord())))
        .map(Binary.CodeLabel::symbol)
        .distinct()
        .toList();
  }

  String advice() {
    return "a shared library's PLT jumps to each exported function, and the loader to each constructor: begin it with %s, or make it hidden if it is only called directly"
        .formatted(notes.usualPad());
  }

  /** A label that is only ever stored may be a trampoline that `ret` enters, and needs no pad. */
  private boolean isCallable(Binary.CodeLabel export) {
    return called.contains(export.symbol())
        || export.symbol().startsWith(ADAPTER_PREFIX)
        || (export.isFunction() && !addressTaken.contains(export.symbol()));
  }
}
