package dev.switchcheck.protocol;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One record of a trace: a kind, the lane and step that it belongs to, and some words. */
public final class TraceRecord {
  private final LongBuffer trace;
  private final int start;

  private TraceRecord(LongBuffer trace, int start) {
    this.trace = trace;
    this.start = start;
  }

  /** Stops at a record that a crash left unfinished. */
  static List<TraceRecord> split(LongBuffer trace) {
    List<TraceRecord> entries = new ArrayList<>();
    for (int start = 0; start < trace.limit(); ) {
      TraceRecord entry = new TraceRecord(trace, start);
      start += 1 + entry.size();
      if (entry.kind() == 0 || start > trace.limit()) {
        break;
      }
      entries.add(entry);
    }
    return entries;
  }

  public int kind() {
    return (int) (trace.get(start) & 0xff);
  }

  public int lane() {
    return (int) (trace.get(start) >>> 8 & 0xff);
  }

  public int size() {
    return (int) (trace.get(start) >>> 16 & 0xffff);
  }

  public int step() {
    return (int) (trace.get(start) >>> 32);
  }

  public long word(int index) {
    return trace.get(start + 1 + Objects.checkIndex(index, size()));
  }
}
