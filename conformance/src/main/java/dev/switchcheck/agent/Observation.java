package dev.switchcheck.agent;

import dev.switchcheck.supervisor.Entry;

/** One thing that the agent saw. The C file that records each is named beside it. */
public sealed interface Observation {
  /** The index of the move during which it was seen. */
  int step();

  /** A coroutine or shared stack was made, or with a zero handle was not (lifecycle.c). */
  record Created(int step, long handle, long stack, boolean callWasFailed) implements Observation {}

  /** The move's actor left, with live bytes from sp to top (switching.c). */
  record Departed(int step, long sp, long top) implements Observation {}

  /** Someone came out of a switch, or started (switching.c). */
  record Arrived(int step, Entry words) implements Observation {
    public boolean isEntry() {
      return words.word(0) != 0;
    }

    public long control() {
      return words.word(1);
    }

    /** A fixed register as it was when the thread started. */
    public long threadFixed(int index) {
      return words.word(2 + index);
    }

    public long sp() {
      return words.word(4);
    }

    public long argument() {
      return words.word(5);
    }

    public long fixed(int index) {
      return words.word(6 + index);
    }

    public long register(int index) {
      return words.word(8 + index);
    }
  }

  /** The arriving actor's stack differs from when it left, first at sp + offset (switching.c). */
  record Changed(int step, long offset, long expected, long found, long bytes)
      implements Observation {}

  /** Memory around an allocation was harmed at {@code address} (fences.c). */
  record Damaged(
      int step, Damaged.Kind kind, boolean fromCreation, long start, long size, long address)
      implements Observation {
    /** The order is that of sca_damage. */
    public enum Kind {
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

  /** What lies {@code depth} bytes below the running coroutine's first sp (overflow.c). */
  record Floor(int step, Floor.Kind kind, long depth, int owner, long guardBytes)
      implements Observation {
    /** The order is that of floor_kind. */
    public enum Kind {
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
    /** The order is that of walk_end. */
    public enum End {
      CLEAN,
      FAULT,
      NOT_CODE,
      STRAY_LINK,
      ENDLESS
    }
  }

  /** A thread-local, then integers and doubles, after a switch in compiled code (workload.c). */
  record Computed(int step, Entry words) implements Observation {}

  /** The exception caught after a switch, and how many were in flight (exceptions.cc). */
  record Caught(int step, long value, long inFlight) implements Observation {}

  /** A switch was single-stepped; {@code illegalPc} is 0 if sp was always legal (stepper.c). */
  record Stepped(int step, long instructions, boolean whole, long illegalPc, long illegalSp)
      implements Observation {}

  /** The schedule is over, and this much is still allocated (threads.c). */
  record Ended(int step, long heapBytes, long mappedBytes) implements Observation {}

  /** A call inside the library returned with other registers, one bit for each (calls.c). */
  record Clobbered(int step, long function, long registers, long expected, long found)
      implements Observation {}

  /** The kinds are numbered as sca_record_kind is. */
  static Observation of(Entry e) {
    int step = e.step();
    return switch (e.kind()) {
      case 1 -> new Created(step, e.word(0), e.word(1), e.word(2) != 0);
      case 2 -> new Departed(step, e.word(0), e.word(1));
      case 3 -> new Arrived(step, e);
      case 4 -> new Changed(step, e.word(0), e.word(1), e.word(2), e.word(3));
      case 5 ->
          new Damaged(
              step,
              Damaged.Kind.values()[(int) e.word(0)],
              e.word(1) != 0,
              e.word(2),
              e.word(3),
              e.word(4));
      case 6 -> new Marker(step, e.word(0), e.word(1) != 0);
      case 7 -> new DeadCopy(step, (int) e.word(0), e.word(1) != 0);
      case 8 ->
          new Floor(
              step, Floor.Kind.values()[(int) e.word(0)], e.word(1), (int) e.word(2), e.word(3));
      case 9 -> new Walked(step, Walked.End.values()[(int) e.word(0)], e.word(1), e.word(2));
      case 10 -> new Computed(step, e);
      case 11 -> new Caught(step, e.word(0), e.word(1));
      case 12 -> new Stepped(step, e.word(0), e.word(1) != 0, e.word(2), e.word(3));
      case 13 -> new Ended(step, e.word(0), e.word(1));
      case 14 -> new Clobbered(step, e.word(0), e.word(1), e.word(2), e.word(3));
      default -> throw new IndexOutOfBoundsException("record kind " + e.kind());
    };
  }
}
