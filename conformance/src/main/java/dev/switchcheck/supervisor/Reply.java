package dev.switchcheck.supervisor;

import java.util.List;

/** The answer to one request. */
public record Reply(Ending ending, List<Entry> trace) {}
