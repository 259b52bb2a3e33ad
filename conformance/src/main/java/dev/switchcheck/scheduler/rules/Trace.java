package dev.switchcheck.scheduler.rules;

import dev.switchcheck.protocol.Ending;
import dev.switchcheck.scheduler.script.Script;
import java.util.List;

/** All that one round of a script showed. */
public record Trace(Script script, List<Event> events, Ending ending) {}
