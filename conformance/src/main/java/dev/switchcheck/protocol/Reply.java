package dev.switchcheck.protocol;

import java.util.List;

/** The answer to one request. */
public record Reply(Ending ending, List<TraceRecord> trace) {}
