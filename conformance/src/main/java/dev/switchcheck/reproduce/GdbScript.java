package dev.switchcheck.reproduce;

import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.RunConditions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The commands that take gdb to the failing step of a reproduction. */
record GdbScript(Reproduction reproduction) {
  /** The agent steps through a switch with SIGTRAP, which it cannot share with a debugger. */
  Plan plan() {
    RunConditions unstepped = reproduction.conditions().withSignals(RunConditions.UNSTEPPED);
    return new Plan(reproduction.plan().schedule().under(unstepped), reproduction.plan().moves());
  }

  /** Connects to {@code stub}, or runs the program if there is none. */
  List<String> lines(Optional<Path> stub) {
    int index = reproduction.finding().map(Finding::step).orElseGet(this::lastWrittenMove);
    List<String> lines = new ArrayList<>(List.of("set confirm off"));
    List<String> emulator = reproduction.executable().emulator();
    if (stub.isPresent()) {
      int sysroot = emulator.lastIndexOf("-L");
      String root = sysroot < 0 ? "/" : emulator.get(sysroot + 1);
      lines.add("set sysroot " + root);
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

  /** The agent finds the end of a stack by faulting, and gdb must not stop there. */
  private boolean mayFaultOnPurpose() {
    return reproduction.uses(Operation.FILL) || reproduction.uses(Operation.OVERFLOW);
  }

  private int lastWrittenMove() {
    Plan plan = reproduction.plan();
    int last = plan.schedule().steps().size();
    return IntStream.range(0, plan.moves().size())
        .filter(i -> plan.move(i).number() == last && !plan.move(i).implied())
        .findFirst()
        .orElse(0);
  }

  private List<String> hint(int index) {
    Move move = reproduction.plan().move(index);
    Optional<String> function = reproduction.functionFor(move);
    List<String> lines = new ArrayList<>();
    String stopped = "\\nStopped just before " + reproduction.plan().describe(index) + ". ";
    if (function.isPresent()) {
      lines.add(stopped + "To enter it: tbreak " + function.get() + ", then continue.");
    } else if (move.operation() == Operation.FINISH) {
      lines.add(stopped + "To return to the library: finish, until you are there.");
    } else {
      lines.add(stopped + "To enter it: finish, then step.");
    }
    lines.add("From there, display/i $pc and stepi go on one instruction at a time.");
    if (reproduction.conditions().signals() != RunConditions.UNSTEPPED) {
      lines.add("No signals are sent under gdb. The failure above names the instruction to see.");
    }
    if (reproduction.conditions().rounds() > 1) {
      int rounds = reproduction.conditions().rounds();
      lines.add("Under gdb the schedule runs once, not " + rounds + " times.");
    }
    return lines;
  }
}
