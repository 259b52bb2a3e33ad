package dev.switchcheck.reproduce;

import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.rules.Symptom;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.StackSpec;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.FpControl;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The statements with which a program looks for one symptom. Each list goes to one place in the
 * schedule.
 */
final class SymptomStatements {
  /** Before the first step. */
  final List<String> setUp = new ArrayList<>();

  /** Before and after {@link #earlierMove}. */
  final List<String> beforeEarlier = new ArrayList<>();

  final List<String> afterEarlier = new ArrayList<>();

  /** Before and after the move at which the check failed. */
  final List<String> before = new ArrayList<>();

  final List<String> after = new ArrayList<>();

  /** Declarations that those need. */
  final List<String> globals = new ArrayList<>();

  /** Helpers that replace functions of libc, and so are not called by name. */
  final List<String> unnamed = new ArrayList<>();

  /** Unless the symptom names another, the move at which the actor who goes on had left. */
  final int earlierMove;

  private final Plan plan;
  private final Architecture arch;
  private final Move move;
  private final Symptom symptom;

  SymptomStatements(Reproduction reproduction, Finding finding) {
    plan = reproduction.plan();
    arch = reproduction.cell().arch();
    move = plan.move(finding.step());
    symptom = finding.symptom();
    earlierMove = symptom.effect() == Symptom.Effect.ADDRESSES ? symptom.index() : move.departure();
    addForState();
    addForMemory();
    addForSharing();
    if (symptom.effect() == Symptom.Effect.BACKTRACE) {
      before.add(
          reproduction.watches(Watch.FRAME_LINKS)
              ? "follow_links(" + Actors.name(move.actor()) + ");"
              : "_Unwind_Backtrace(visit_unwound, &(int){0});");
      before.add(Program.PASS);
    }
  }

  private void addForState() {
    int index = symptom.index();
    switch (symptom.effect()) {
      case ARGUMENT -> after.add("expect((uintptr_t)ARGUMENT, (uintptr_t)argument);");
      case ENTRY_ALIGNMENT -> {
        after.add("volatile uintptr_t callers_sp = (uintptr_t)__builtin_dwarf_cfa();");
        after.add("expect(0, callers_sp %% %d);".formatted(arch.stack().alignment()));
      }
      case MOVED_SP -> {
        globals.add("static volatile uintptr_t left_sp;");
        beforeEarlier.add("left_sp = current_sp();");
        after.add("expect(left_sp, current_sp());");
      }
      case FIXED_REGISTER -> {
        globals.add("static uint64_t before[3], after[3];");
        before.add("sca_arch_take_fixed(before);");
        after.add("sca_arch_take_fixed(after);");
        after.add("expect(before[%1$d], after[%1$d]);".formatted(index));
      }
      case OWN_CONTROL ->
          after.add(
              "expect(%s, %s);".formatted(fieldAt(plan.move(earlierMove).step().fp()), fieldNow()));
      case INITIAL_CONTROL -> {
        after.add("uint64_t found = " + fieldNow() + ";");
        String sane =
            plan.moves().stream()
                .filter(
                    each ->
                        each.equals(move)
                            || (each.operation() == Operation.CREATE
                                && each.step().target() == move.next()))
                .map(each -> "found != " + fieldAt(each.step().fp()))
                .distinct()
                .collect(Collectors.joining(" && "));
        after.add("if (%s) expect(%s, found);".formatted(sane, fieldAt(0)));
      }
      default -> {}
    }
  }

  private String fieldAt(int flips) {
    return "0x%x".formatted(field().of(arch.fpControl().flipped(flips)));
  }

  private String fieldNow() {
    return "sca_arch_control() >> %d & 0x%x".formatted(field().shift(), field().mask());
  }

  private FpControl.Field field() {
    return arch.fpControl().fields().get(symptom.index());
  }

  private void addForMemory() {
    switch (symptom.effect()) {
      case NOT_CREATED -> after.add("expect(1, " + SwitchSteps.created(move) + " != NULL);");
      case OVERRUN -> after.add("check_ends();");
      case AFTER_FREE -> unnamed.add("header");
      case FENCE_ABOVE -> after.add("check_fences(1);");
      case FENCE_BELOW -> after.add("check_fences(0);");
      case USABLE_STACK -> {
        before.add(
            "at_least(%s - %d, top[%s] - find_floor());"
                .formatted(
                    move.stack().sizeWord(), StackSpec.ALLOWANCE, Actors.name(move.actor())));
        before.add(Program.PASS);
      }
      case GUARD -> after.add("at_least(" + symptom.index() + ", guard_bytes);");
      default -> {}
    }
  }

  private void addForSharing() {
    Symptom.Effect effect = symptom.effect();
    if (effect == Symptom.Effect.MARKER_RESTORED || effect == Symptom.Effect.MARKER_SAVED) {
      beforeEarlier.add("volatile uintptr_t own[2];");
      beforeEarlier.add("mark(own, 1);");
      afterEarlier.add(
          "mark(marker, 2); /* in the frames of one that waits, and still has its stack */");
    }
    if (effect == Symptom.Effect.MARKER_SAVED || effect == Symptom.Effect.DEAD_BYTES_SAVED) {
      setUp.add("mallopt(M_MMAP_MAX, 0), heap_start = sbrk(0);");
      after.add("expect(0, copies_on_heap(2));");
    } else if (effect == Symptom.Effect.MARKER_RESTORED) {
      after.add("expect((uintptr_t)VALUE(2), own[0]);");
    } else if (effect == Symptom.Effect.ADDRESSES) {
      globals.add("static intptr_t first_sp;");
      afterEarlier.add("first_sp = current_sp();");
      after.add(
          "if (__builtin_labs(current_sp() - first_sp) > %d) expect(first_sp, current_sp());"
              .formatted(StackSpec.ALLOWANCE));
    }
  }
}
