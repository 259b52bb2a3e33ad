package dev.switchcheck.cli;

import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Register;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The mutants of the fault library that each harm one callee-saved register. */
final class RegisterMutants {
  private RegisterMutants() {}

  static List<PlantedFault> all() {
    return Architectures.ALL.stream().flatMap(RegisterMutants::of).toList();
  }

  private static Stream<PlantedFault> of(Architecture arch) {
    List<Register> all = arch.calleeSaved();
    Stream<PlantedFault> each =
        all.stream()
            .flatMap(
                register ->
                    Stream.of(AdapterKind.CONTEXT, AdapterKind.COROUTINE)
                        .map(adapter -> lost(arch, register, adapter)));
    Stream<PlantedFault> halved =
        Stream.of(Register.Bank.INTEGER, Register.Bank.FLOAT)
            .flatMap(
                kind ->
                    all.stream()
                        .filter(register -> register.kind() == kind && register.mask() == -1)
                        .limit(1))
            .map(
                register ->
                    mutant(
                        arch,
                        register,
                        AdapterKind.CONTEXT,
                        "register_harmed",
                        "only the low 32 bits",
                        "-DHARMED_BYTE=" + (arch.bigEndian() ? 0 : 4)));
    PlantedFault usedByLibrary =
        mutant(
            arch,
            all.get(2),
            AdapterKind.COROUTINE,
            "register_dropped",
            "SIGSEGV.*relied on it",
            "-DKEEPS_REGISTER");
    return Stream.of(each, halved, Stream.of(usedByLibrary)).flatMap(mutants -> mutants);
  }

  /** Each half of a vector register is harmed by itself. */
  private static PlantedFault lost(Architecture arch, Register register, AdapterKind adapter) {
    return register.kind() == Register.Bank.VECTOR
        ? mutant(
            arch,
            register,
            adapter,
            "register_harmed",
            "",
            "-DHARMED_BYTE=" + (register.name().contains("low") ? 0 : 8))
        : mutant(arch, register, adapter, "register_dropped", "");
  }

  private static PlantedFault mutant(
      Architecture arch,
      Register harmed,
      AdapterKind adapter,
      String fault,
      String more,
      String... flags) {
    String name = harmed.name().split(" ")[0];

    return new PlantedFault(
        fault,
        name + String.join("", flags).replaceAll("-D|[_=]", "-").toLowerCase(Locale.ROOT),
        adapter,
        arch,
        Stream.concat(Stream.of("-DREGISTER=" + name), Stream.of(flags)).toList(),
        List.of(harmed.floating() ? "registers.float" : "registers.integer"),
        Pattern.compile(
            "\\A" + Pattern.quote(harmed.name()) + " changed across (?!.*so did).*" + more,
            Pattern.DOTALL));
  }
}
