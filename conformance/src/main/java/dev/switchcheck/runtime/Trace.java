package dev.switchcheck.runtime;

import dev.switchcheck.runtime.program.Program;
import dev.switchcheck.supervisor.Ending;
import java.util.List;

/** All that one round of a program showed. */
record Trace(Program program, List<Event> events, Ending ending) {}
