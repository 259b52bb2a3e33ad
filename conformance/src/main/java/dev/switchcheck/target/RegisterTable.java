package dev.switchcheck.target;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The one list of callee-saved registers. The probe, the judges and the reproducer all use it. */
public record RegisterTable(List<Register> slots, Map<String, String> macros) {
  /**
   * The registers of one kind. Groups come in the order of their kinds.
   *
   * @param prefix what the assembler wants before each name
   * @param names with spaces between them
   * @param masks one for all or one for each; none for all 64 bits
   * @param places for integers, each one's index in a signal's context
   * @param variables the compiler's prefix for a register variable, if it is not the assembler's
   * @param constraint for a register variable; none for "r". With load and store, see {@link
   *     Register.Declaration}.
   */
  record Group(
      Register.Bank kind,
      String prefix,
      String names,
      List<Long> masks,
      List<Integer> places,
      String variables,
      String constraint,
      String load,
      String store) {
    private Register.Declaration variable(String name) {
      String known = variables.isEmpty() ? name : name.replaceFirst("\\D+", variables);
      return new Register.Declaration(
          load.isEmpty() ? known : "",
          constraint.isEmpty() ? "r" : constraint,
          load,
          store.replace("NAME", name));
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static RegisterTable of(List<Group> groups) {
    List<Register> slots = new ArrayList<>();
    Map<String, String> macros = new TreeMap<>();
    for (Group group : groups) {
      List<String> names = List.of(group.names.split(" "));
      macros.put("SCA_" + group.kind + "S", group.prefix + String.join("," + group.prefix, names));
      for (int i = 0; i < names.size(); i++) {
        long mask = group.masks.isEmpty() ? -1 : group.masks.get(i % group.masks.size());
        int place = group.places.isEmpty() ? -1 : group.places.get(i);
        for (String part :
            group.kind == Register.Bank.VECTOR
                ? List.of(" (low half)", " (high half)")
                : List.of("")) {
          slots.add(
              new Register(
                  names.get(i) + part, group.kind, mask, place, group.variable(names.get(i))));
        }
      }
    }
    macros.put("SCA_SLOTS", String.valueOf(slots.size()));
    return new RegisterTable(List.copyOf(slots), macros);
  }

  /** The slot of the register with this name, or -1. */
  public int slotOf(String name) {
    return slots.stream().map(Register::name).toList().indexOf(name);
  }

  /** A bit for the place of each integer register. */
  public long places() {
    return slots.stream()
        .filter(each -> each.place() >= 0)
        .mapToLong(each -> 1L << each.place())
        .sum();
  }
}
