package dev.switchcheck.protocol;

import java.nio.LongBuffer;

/** Trace records for tests that run no process. */
public final class TraceRecords {
  private TraceRecords() {}

  public static TraceRecord of(long... words) {
    LongBuffer trace =
        LongBuffer.allocate(1 + words.length).put(1 | (long) words.length << 16).put(words);
    return TraceRecord.split(trace.flip()).get(0);
  }
}
