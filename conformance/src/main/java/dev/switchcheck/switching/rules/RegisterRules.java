package dev.switchcheck.switching.rules;

import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Observation.Arrived;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.target.FpControl;
import dev.switchcheck.target.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rules about the registers with which a coroutine starts or goes on. */
public final class RegisterRules {
  public static final Judge ARGUMENT = Judge.each(Arrived.class, RegisterRules::argument);
  public static final Judge INTEGERS =
      Judge.each(Arrived.class, (run, seen) -> registers(run, seen, false, found -> true));
  public static final Judge FLOATS =
      Judge.each(Arrived.class, (run, seen) -> registers(run, seen, true, found -> true));
  public static final Judge FIXED = Judge.each(Arrived.class, RegisterRules::fixed);
  public static final Judge ALIGNED_ENTRY = Judge.each(Arrived.class, RegisterRules::alignedEntry);
  public static final Judge ALIGNED_SWITCH =
      Judge.each(Observation.Stepped.class, RegisterRules::alignedInside);
  public static final Judge SANE_FP = Judge.each(Arrived.class, RegisterRules::saneFp);
  public static final Judge OWN_FP = Judge.each(Arrived.class, RegisterRules::ownFp);

  private RegisterRules() {}

  /** For example: across yield in coroutine A. */
  static String across(Run run, Observation seen) {
    Move move = run.move(seen);
    String who = Actors.title(move.next());
    return move.enters()
        ? "at the entry of " + who
        : "across " + run.plan().move(move.departure()).operation().call() + " in " + who;
  }

  private static Optional<Finding> argument(Run run, Arrived seen) {
    if (seen.entryOffset() != 0) {
      return Optional.of(
          Finding.of(
              seen,
              "%s is not the entry function's address %s"
                  .formatted(run.arch().entryRegister(), across(run, seen)),
              "compiled code finds its global variables through it"));
    }
    long mask = run.arch().wordMask();
    long expected = Values.of(run.lane(), run.move(seen).next(), 0, Values.ARGUMENT) & mask;
    if (!seen.isEntry() || seen.argument() == expected) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.mismatch(
                run,
                seen,
                "the argument is wrong " + across(run, seen),
                expected,
                seen.argument(),
                mask)
            .seenAs(Symptom.Effect.ARGUMENT));
  }

  static Optional<Finding> anyRegister(Run run, Arrived seen, LongPredicate counts) {
    return registers(run, seen, false, counts).or(() -> registers(run, seen, true, counts));
  }

  private static Optional<Finding> registers(
      Run run, Arrived seen, boolean floating, LongPredicate counts) {
    List<Register> table = run.arch().calleeSaved();
    Move move = run.move(seen);
    List<Integer> wrong = new ArrayList<>();
    for (int i = 0; i < table.size() && !seen.isEntry(); i++) {
      if (table.get(i).floating() == floating
          && ((seen.register(i) ^ run.leftIn(move, Values.REGISTER + i)) & table.get(i).mask()) != 0
          && counts.test(seen.register(i) & table.get(i).mask())) {
        wrong.add(i);
      }
    }
    if (wrong.isEmpty()) {
      return Optional.empty();
    }
    int first = wrong.get(0);
    Finding finding =
        Finding.mismatch(
                run,
                seen,
                table.get(first).name() + " changed " + across(run, seen),
                run.leftIn(move, Values.REGISTER + first),
                seen.register(first),
                table.get(first).mask())
            .seenAs(Symptom.Effect.REGISTER.of(first));
    String others =
        wrong.stream()
            .map(i -> table.get(i).name().replaceFirst(" .*", ""))
            .distinct()
            .skip(1)
            .collect(Collectors.joining(" "));
    return Optional.of(others.isEmpty() ? finding : finding.withDetail("so did " + others));
  }

  private static Optional<Finding> fixed(Run run, Arrived seen) {
    List<String> names = run.arch().fixedRegisters();
    return IntStream.range(0, names.size())
        .filter(i -> seen.fixed(i) != seen.threadFixed(i))
        .mapToObj(
            i ->
                Finding.mismatch(
                        run,
                        seen,
                        names.get(i) + " changed " + across(run, seen),
                        seen.threadFixed(i),
                        seen.fixed(i),
                        run.arch().wordMask())
                    .seenAs(Symptom.Effect.FIXED_REGISTER.of(i)))
        .findFirst();
  }

  private static Optional<Finding> alignedEntry(Run run, Arrived seen) {
    int alignment = run.arch().stack().alignment();
    int expected = run.arch().stack().entryRemainder();
    if (!seen.isEntry() || (seen.sp() & (alignment - 1)) == expected) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.of(
                seen,
                "sp is misaligned " + across(run, seen),
                "expected sp % " + alignment + " == " + expected,
                foundSp(run, seen.sp()))
            .seenAs(Symptom.Effect.ENTRY_ALIGNMENT));
  }

  private static Optional<Finding> alignedInside(Run run, Observation.Stepped seen) {
    if (seen.illegalPc() == 0) {
      return Optional.empty();
    }
    String headline = "sp is misaligned inside the switch at " + run.plan().describe(seen.step());
    return Optional.of(
        Finding.of(
                seen,
                headline,
                foundSp(run, seen.illegalSp()),
                "QEMU lets this pass; hardware need not")
            .at(seen.illegalPc())
            .seenAs(Symptom.Effect.SWITCH_ALIGNMENT));
  }

  private static String foundSp(Run run, long sp) {
    int alignment = run.arch().stack().alignment();
    return "found    sp % " + alignment + " == " + (sp & (alignment - 1));
  }

  /** A coroutine may start with the standard state, its creator's or its first resumer's. */
  private static Optional<Finding> saneFp(Run run, Arrived seen) {
    if (!seen.isEntry()) {
      return Optional.empty();
    }
    FpControl control = run.arch().fpControl();
    Move entry = run.move(seen);
    List<Long> sane =
        new ArrayList<>(List.of(control.standard(), control.flipped(entry.step().fp())));
    run.plan().moves().stream()
        .filter(
            move -> move.operation() == Operation.CREATE && move.step().target() == entry.next())
        .forEach(creation -> sane.add(control.flipped(creation.step().fp())));
    return control.fields().stream()
        .filter(
            field -> sane.stream().noneMatch(state -> field.of(state) == field.of(seen.control())))
        .map(
            field ->
                Finding.of(
                        seen,
                        field.name() + " is junk " + across(run, seen),
                        "expected 0x%04x, or what its creator or resumer had"
                            .formatted(field.of(control.standard())),
                        "found    0x%04x".formatted(field.of(seen.control())))
                    .seenAs(Symptom.Effect.INITIAL_CONTROL.of(control.fields().indexOf(field))))
        .findFirst();
  }

  private static Optional<Finding> ownFp(Run run, Arrived seen) {
    if (seen.isEntry()) {
      return Optional.empty();
    }
    FpControl control = run.arch().fpControl();
    Move move = run.move(seen);
    long expected = control.flipped(run.plan().move(move.departure()).step().fp());
    long leaving = control.flipped(move.step().fp());
    for (FpControl.Field field : control.fields()) {
      long found = field.of(seen.control());
      if (found != field.of(expected)) {
        String whose =
            found == field.of(leaving)
                ? "  (what %s had at step %d)".formatted(Actors.title(move.actor()), move.number())
                : "";
        return Optional.of(
            Finding.of(
                    seen,
                    field.name() + " changed " + across(run, seen),
                    "expected 0x%04x".formatted(field.of(expected)),
                    "found    0x%04x".formatted(found) + whose)
                .seenAs(Symptom.Effect.OWN_CONTROL.of(control.fields().indexOf(field))));
      }
    }
    return Optional.empty();
  }
}
