package dev.switchcheck.protocol;

import static dev.switchcheck.protocol.JavaSide.call;
import static dev.switchcheck.protocol.JavaSide.field;
import static dev.switchcheck.protocol.JavaSide.indexRecord;
import static dev.switchcheck.protocol.JavaSide.names;
import static dev.switchcheck.protocol.JavaSide.number;
import static dev.switchcheck.protocol.JavaSide.type;
import static dev.switchcheck.protocol.JavaSide.words;

import dev.switchcheck.scheduler.rules.Event;
import dev.switchcheck.scheduler.script.Script;
import dev.switchcheck.scheduler.script.ScriptStep;
import dev.switchcheck.scheduler.script.Slot;
import dev.switchcheck.scheduler.script.Verb;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@link WireProtocolIT} does, for the agent of the runtime family. */
class SchedulerProtocolIT {
  @TempDir private Path folder;

  @Test
  void theSchedulerAgentAgrees() throws Exception {
    StaticAssertions c = new StaticAssertions("runtime/libc.h");
    Class<?> agent = type("scheduler.SchedulerAgent");
    c.sameEnum("sca_verb", "SCA_", names(Verb.class));
    c.sameEnum("sca_event", "SCA_", names(Event.Kind.class), index -> index + 1);
    c.sameEnum("sca_mode", "SCA_", names(type("scheduler.SchedulerAgent$RequestMode")));
    c.sameEnum("sca_call", "SCA_LIBC_", (List<?>) field(agent, "LIBC_CALLS"));
    Object usual = field(type("scheduler.Pace"), "USUAL");
    Object paused = field(type("scheduler.Pace"), "PAUSED");
    Script script = Script.of(List.of(ScriptStep.of(7, Verb.YIELD, 8)));
    List<Long> words = words(call(agent, "encode", script, usual));
    int header = (int) number(agent, "HEADER_WORDS");
    List<Long> threeSteps =
        words(call(agent, "encode", Script.parse("A yields / A yields / A yields"), paused));
    c.encoded(
        "sca_script",
        threeSteps.subList(0, header),
        Map.of("mode", 1, "step_count", 3, "pause_ms", 2, "fine", 0));
    c.encoded(
        "sca_step",
        words.subList(header, words.size()),
        Map.of("task", 7, "verb", 0, "argument[0]", 8));
    Event event = Event.of(indexRecord(1));
    c.encoded(
        "sca_event_words",
        LongStream.range(0, number(agent, "EVENT_WORDS")).boxed().toList(),
        Map.of(
            "time",
            event.time(),
            "readiness",
            event.readiness(),
            "value",
            event.value(),
            "error",
            event.error(),
            "detail",
            event.detail()));
    Stream.of(Verb.values())
        .forEach(
            verb ->
                c.holds("SCA_ARGUMENTS >= " + verb.slots().size(), verb + " has too many slots"));
    c.equal("SCA_MS", number(Event.class, "MS"));
    c.equal("SCA_FOR_EVER", number(Event.class, "NEVER"));
    c.equal("SCA_GIVE_UP_AFTER", 2 * number(type("scheduler.rules.SchedulerModel"), "LATENESS"));
    c.equal("SCA_HIGHEST_NUMBER + 1", Slot.NUMBER.choices());
    c.equal("EINTR", number(Event.class, "EINTR"));
    c.equal("EAGAIN", number(Event.class, "EAGAIN"));
    c.equal("SCA_MOST_STEPS", Script.MOST_STEPS);
    c.equal("2 * SCA_PIPES", ScriptStep.FIRST_SOCKET_END);
    c.equal("SCA_MOST_BYTES + 1", Slot.BYTES.choices());
    Class<?> channels = type("scheduler.rules.ChannelModel");
    c.equal("POLLIN", number(channels, "IN"));
    c.equal("POLLOUT", number(channels, "OUT"));
    c.equal("POLLERR", number(channels, "ERROR"));
    c.equal("POLLERR | POLLHUP", number(channels, "ERROR_OR_HANG_UP"));
    c.equal("POLLNVAL", number(channels, "INVALID"));
    c.equal(
        "SCA_NO_DESCRIPTORS",
        Script.parse("A does its next poll without descriptors").steps().get(0).argument(0));
    slots(c);
    c.assertCompilesEverywhere(folder);
  }

  private static void slots(StaticAssertions c) {
    for (Slot slot :
        List.of(Slot.TASK, Slot.STACK, Slot.COND, Slot.CHANNEL, Slot.END, Slot.SOCKET, Slot.LACK)) {
      c.equal("SCA_" + slot + "S", slot.choices());
    }
    for (Slot slot : List.of(Slot.SOCKET_KIND, Slot.TARGET, Slot.ACT, Slot.MODE, Slot.DURATION)) {
      for (int i = 0; i < slot.choices(); i++) {
        c.equal("SCA_" + slot.word(i).replace('-', '_').toUpperCase(Locale.ROOT), i);
      }
    }
    for (Slot slot : List.of(Slot.RECEIVER, Slot.SENDER)) {
      for (int i = 0; i < slot.choices(); i++) {
        c.equal("SCA_LIBC_%s - SCA_LIBC_%s".formatted(slot.word(i), slot.word(0)), i);
      }
    }
    Map<String, String> inC =
        Map.of(
            "in",
            "POLLIN",
            "out",
            "POLLOUT",
            "in+out",
            "POLLIN | POLLOUT",
            "no-flag",
            "0",
            "none",
            "0",
            "ever",
            "-1",
            "aeons",
            "SCA_AEONS");
    for (Slot slot :
        List.of(
            Slot.EVENTS,
            Slot.RECEIVE_FLAG,
            Slot.SEND_FLAG,
            Slot.SEND_SIZE,
            Slot.DELAY,
            Slot.SOCKET_TIMEOUT,
            Slot.POLL_TIMEOUT,
            Slot.SELECT_TIMEOUT)) {
      List<String> choices =
          IntStream.range(0, slot.choices())
              .mapToObj(slot::word)
              .map(word -> inC.getOrDefault(word, word.replaceAll("(ms|B)$", "")))
              .toList();
      c.sameList("SCA_" + slot + "_CHOICES", String.join(", ", choices));
    }
  }
}
