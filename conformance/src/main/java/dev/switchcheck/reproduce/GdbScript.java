package dev.switchcheck.reproduce;

import dev.switchcheck.judge.Finding;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Move;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Plan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The commands that take gdb to the failing step of a scene. */
record GdbScript(Scene scene) {
  /** The agent steps through a switch with SIGTRAP, which it cannot share with a debugger. */
  Plan plan() {
    Conditions unstepped = scene.conditions().withSignals(Conditions.UNSTEPPED);
    return new Plan(scene.plan().schedule().under(unstepped), scene.plan().moves());
  }

  /** Connects to {@code stub}, or runs the program if there is none. */
  List<String> lines(Optional<Path> stub) {
    int index = scene.finding().map(Finding::step).orElseGet(this::lastWrittenMove);
    List<String> lines = new ArrayList<>(List.of("set confirm off"));
    List<String> emulator = scene.executable().emulator();
    if (stub.isPresent()) {
      int sysroot = emulator.lastIndexOf("-L");
      String root = sysroot < 0 ? "/" : emulator.get(sysroot + 1);
      lines.addAll(List.of("set sysroot " + root, "set solib-search-path " + root + "/lib"));
      lines.add("target remote " + stub.get());
    } else {
      lines.add("set environment LD_BIND_NOW 1");
    }
    if (mayFaultOnPurpose()) {
      lines.addAll(
          List.of(
              "handle SIGSEGV SIGBUS nostop noprint pass",
              "catch signal SIGSEGV SIGBUS",
              "condition $bpnum 'crashes.c'::recovery == 0"));
    }
    lines.add("tbreak sca_begin_step if step == " + index);
    lines.add(stub.isPresent() ? "continue" : "run");
    hint(index).forEach(line -> lines.add("echo " + line + "\\n"));
    return lines;
  }

  /** Looking for the end of a stack faults; so may walking one, but that is the failure. */
  private boolean mayFaultOnPurpose() {
    return scene.uses(Operation.FILL) || scene.uses(Operation.OVERFLOW);
  }

  private int lastWrittenMove() {
    Plan plan = scene.plan();
    int last = plan.schedule().steps().size();
    return IntStream.range(0, plan.moves().size())
        .filter(i -> plan.move(i).number() == last && !plan.move(i).implied())
        .findFirst()
        .orElse(0);
  }

  private List<String> hint(int index) {
    Move move = scene.plan().move(index);
    Optional<String> function = scene.functionFor(move);
    List<String> lines = new ArrayList<>();
    String stopped = "\\nStopped just before " + scene.plan().describe(index) + ". ";
    if (function.isPresent()) {
      lines.add(stopped + "To enter it: tbreak " + function.get() + ", then continue.");
    } else if (move.operation() == Operation.FINISH) {
      lines.add(stopped + "To return to the library: finish, until you are there.");
    } else {
      lines.add(stopped + "To enter it: finish, then step.");
    }
    lines.add("From there, display/i $pc and stepi go on one instruction at a time.");
    if (scene.conditions().signals() != Conditions.UNSTEPPED) {
      lines.add("No signals are sent under gdb. The failure above names the instruction to see.");
    }
    if (scene.conditions().rounds() > 1) {
      lines.add("Under gdb the schedule runs once, not " + scene.conditions().rounds() + " times.");
    }
    return lines;
  }
}
