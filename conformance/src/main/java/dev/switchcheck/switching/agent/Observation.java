package dev.switchcheck.switching.agent;

import dev.switchcheck.protocol.TraceRecord;

/** One thing that the agent saw. The C file that records each is named beside it. */
public sealed interface Observation {
  /** The index of the move during which it was seen. */
  int step();

  /** A coroutine or shared stack was made, or with a zero handle was not (lifecycle.c). */
  record Created(int step, long handle, long stack, boolean callWasFailed) implements Observation {}

  /** The move's actor left, with live bytes from sp to top (switching.c). */
  record Departed(int step, long sp, long top) implements Observation {}

  /** Someone came out of a switch, or started (switching.c). */
  record Arrived(int step, TraceRecord words) implements Observation {
    public boolean isEntry() {
      return words.word(0) != 0;
    }

    public long control() {
      return words.word(1);
    }

    public long sp() {
      return words.word(2);
    }

    public long argument() {
      return words.word(3);
    }

    /** How far the ABI's entry register is from the entry function. */
    public long entryOffset() {
      return words.word(4);
    }

    public long fixed(int index) {
      return words.word(5 + index);
    }

    /** A fixed register as it was when the thread started. */
    public long threadFixed(int index) {
      return words.word(8 + index);
    }

    /** A whole slot, of which the register may fill only a part. An entry has none. */
    public long register(int slot) {
      return words.word(11 + slot);
    }
  }

  /** The arriving actor's stack differs from when it left, first at sp + offset (switching.c). */
  record Changed(int step, long offset, long expected, long found, long bytes)
      implements Observation {}

  /** Memory around an allocation was harmed at {@code address} (fences.c). */
  record Damaged(
      int step, Damaged.Harm kind, boolean fromCreation, long start, long size, long address)
      implements Observation {
    /** What happened to the memory. */
    public enum Harm {
      ABOVE,
      BELOW,
      AFTER_FREE,
      BAD_FREE,
      NO_SIGNAL_ROOM
    }
  }

  /** The marker that was changed in place, as its owner finds it (markers.c). */
  record Marker(int step, long found, boolean copiedToHeap) implements Observation {}

  /** Bytes from far below the actor's sp were restored, or else saved (markers.c). */
  record DeadCopy(int step, int actor, boolean restored) implements Observation {}

  /** What lies {@code depth} bytes below the running coroutine's first sp (stack_limit.c). */
  record StackLimit(int step, StackLimit.Boundary kind, long depth, int owner, long guardBytes)
      implements Observation {
    /** What ends the stack. */
    public enum Boundary {
      GUARD,
      HEAP_EDGE,
      MAPPING_EDGE,
      DATA_EDGE,
      HOLE,
      NEIGHBOUR,
      RECORD,
      NOTHING
    }
  }

  /** How a walk up the running coroutine's stack ended (backtrace.c). */
  record Walked(int step, End end, long value, long lastPc) implements Observation {
    /** Why the walk ended. */
    public enum End {
      CLEAN,
      FAULT,
      NOT_CODE,
      STRAY_LINK,
      ENDLESS,
      /** It reached the caller of the switch, with an sp that is not that caller's. */
      WRONG_SP,
      WRONG_FRAME_POINTER,
      /** The unwinder failed in the signal handler, or in the agent's own code. */
      BLIND
    }
  }

  /** A thread-local, then integers and doubles, after a switch in compiled code (workload.c). */
  record Computed(int step, TraceRecord words) implements Observation {}

  /**
   * The exception caught after a switch, and how many were in flight after and before
   * (exceptions.cc).
   */
  record Caught(int step, long value, long inFlight, long inherited) implements Observation {}

  /** A switch was single-stepped; {@code illegalPc} is 0 if sp was always legal (stepper.c). */
  record Stepped(int step, long instructions, boolean whole, long illegalPc, long illegalSp)
      implements Observation {}

  /** The schedule is over, and this much is still allocated (serve.c). */
  record Ended(int step, long heapBytes, long mappedBytes, long shadowBytes)
      implements Observation {}

  /** A call inside the library returned with other registers, a bit for each place (calls.c). */
  record Clobbered(int step, long function, long registers, long expected, long found)
      implements Observation {}

  /** Another lane blocked, so interleaving ended early (interleave.c). */
  record Blocked(int step) implements Observation {}

  /** Some state beside the registers and frames, as it should be and as it is. */
  record Compared(int step, Compared.Aspect state, long expected, long found)
      implements Observation {
    /** What was compared. */
    public enum Aspect {
      SIGNAL_MASK,
      SIGNAL_STACK,
      WAITING_ERRNO,
      FORKED_CHILD,
      LAZY_SAVE,
      SANITIZER_STACK,
      HELD_BYTES
    }
  }

  /** A call inside the library came back across a switch with sp moved (calls.c). */
  record Shifted(int step, long function, long bytes) implements Observation {}

  /** A new kind needs its record above, a case here, and its name in sca_record_kind (plan.h). */
  static Observation of(TraceRecord e) {
    int step = e.step();
    return switch (e.kind()) {
      case 1 -> new Created(step, e.word(0), e.word(1), e.word(2) != 0);
      case 2 -> new Departed(step, e.word(0), e.word(1));
      case 3 -> new Arrived(step, e);
      case 4 -> new Changed(step, e.word(0), e.word(1), e.word(2), e.word(3));
      case 5 ->
          new Damaged(
              step,
              Damaged.Harm.values()[(int) e.word(0)],
              e.word(1) != 0,
              e.word(2),
              e.word(3),
              e.word(4));
      case 6 -> new Marker(step, e.word(0), e.word(1) != 0);
      case 7 -> new DeadCopy(step, (int) e.word(0), e.word(1) != 0);
      case 8 ->
          new StackLimit(
              step,
              StackLimit.Boundary.values()[(int) e.word(0)],
              e.word(1),
              (int) e.word(2),
              e.word(3));
      case 9 -> new Walked(step, Walked.End.values()[(int) e.word(0)], e.word(1), e.word(2));
      case 10 -> new Computed(step, e);
      case 11 -> new Caught(step, e.word(0), e.word(1), e.word(2));
      case 12 -> new Stepped(step, e.word(0), e.word(1) != 0, e.word(2), e.word(3));
      case 13 -> new Ended(step, e.word(0), e.word(1), e.word(2));
      case 14 -> new Clobbered(step, e.word(0), e.word(1), e.word(2), e.word(3));
      case 15 -> new Blocked(step);
      case 16 ->
          new Compared(step, Compared.Aspect.values()[(int) e.word(0)], e.word(1), e.word(2));
      case 17 -> new Shifted(step, e.word(0), e.word(1));
      default -> throw new IndexOutOfBoundsException("record kind " + e.kind());
    };
  }
}
