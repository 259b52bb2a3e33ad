package dev.switchcheck.hardening;

import dev.switchcheck.arch.Hardening;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds functions that would lack a landing pad in a shared library, whose PLT jumps to them. */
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
    return object.exports().stream()
        .filter(export -> isCallable(export) && !notes.pads().contains(export.firstWord()))
        .map(Binary.Export::symbol)
        .toList();
  }

  String advice() {
    return "a shared library's PLT jumps to each exported function: begin it with %s, or make it hidden if it is only called directly"
        .formatted(notes.usualPad());
  }

  /** A label that is only ever stored may be a trampoline that `ret` enters, and needs no pad. */
  private boolean isCallable(Binary.Export export) {
    return called.contains(export.symbol())
        || export.symbol().startsWith(ADAPTER_PREFIX)
        || (export.isFunction() && !addressTaken.contains(export.symbol()));
  }
}
