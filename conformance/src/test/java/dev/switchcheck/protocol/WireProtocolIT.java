package dev.switchcheck.protocol;

import static dev.switchcheck.protocol.JavaSide.call;
import static dev.switchcheck.protocol.JavaSide.field;
import static dev.switchcheck.protocol.JavaSide.indexRecord;
import static dev.switchcheck.protocol.JavaSide.names;
import static dev.switchcheck.protocol.JavaSide.number;
import static dev.switchcheck.protocol.JavaSide.type;
import static dev.switchcheck.protocol.JavaSide.words;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.hardening.ProtectionCheck;
import dev.switchcheck.protocol.NativeTools.ToolResult;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.PlanEncoder;
import dev.switchcheck.switching.agent.Values;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.LocalsRules;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Plan;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.Site;
import dev.switchcheck.switching.schedule.StackSpec;
import dev.switchcheck.switching.schedule.Step;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Turns what Java believes about the protocol into static assertions, and compiles them against the
 * agents' headers. Layouts come from running the real encoders and decoders on marked values.
 */
class WireProtocolIT {
  @TempDir private Path folder;

  @Test
  void theSupervisorAgrees() throws Exception {
    StaticAssertions c = new StaticAssertions("adapter.h");
    List<String> endings = new ArrayList<>(names(Ending.Reason.class));
    endings.set(endings.indexOf("LOST"), "RUNNING"); // No reply has this ending.
    c.sameEnum("sca_ending", "SCA_", endings);
    c.sameEnum("sca_adapter_bit", "SCA_BIT_", (List<?>) field(Adapter.class, "ALL"));
    for (String name : List.of("GREETING", "FRESH_WORKER", "MORE_FOLLOW", "CRASH_FRAMES")) {
      c.equal("SCA_" + name, number(Supervisor.class, name));
    }
    c.equal("SCA_AT_START_UP", number(Ending.class, "AT_START_UP"));
    c.equal("SCA_REQUESTS", number(Supervisor.class, "REQUESTS"));
    c.equal("SCA_REPLIES", number(Supervisor.class, "REPLIES"));
    SupervisorLayouts.greeting(c);
    ByteBuffer request =
        ByteBuffer.wrap(
            (byte[])
                call(
                    Supervisor.class,
                    "encode",
                    new long[0],
                    SupervisorLayouts.ORDER,
                    5,
                    Duration.ofMillis(6)));
    long[] header = new long[request.limit() / Long.BYTES];
    request.order(SupervisorLayouts.ORDER).asLongBuffer().get(header);
    c.encoded(
        "sca_request_header", words(header), Map.of("words", 0, "flags", 5, "time_limit_ms", 6));
    SupervisorLayouts.reply(c);
    long[] trace = {0x4_0003_02_01L, 0, 0, 0};
    TraceRecord record = TraceRecord.split(LongBuffer.wrap(trace)).get(0);
    c.equal(
        "SCA_RECORD_HEADER(%d, %d, %d, %d)"
            .formatted(record.kind(), record.lane(), record.size(), record.step()),
        trace[0]);
    c.assertCompilesEverywhere(folder);
  }

  @Test
  void theSwitchingAgentAgrees() throws Exception {
    StaticAssertions c =
        new StaticAssertions("plan.h", "workload/workload.h", "hardening/control.h");
    c.sameEnum("sca_operation", "SCA_", names(Operation.class));
    c.sameEnum("sca_site", "SCA_SITE_", names(Site.class));
    c.sameEnum("sca_watch", "SCA_WATCH_", names(Watch.class), index -> 1 << index);
    c.sameEnum("sca_damage", "SCA_", names(Observation.Damaged.Harm.class));
    c.sameEnum("sca_boundary", "SCA_BOUNDARY_", names(Observation.StackLimit.Boundary.class));
    c.sameEnum("sca_state", "SCA_STATE_", names(Observation.Compared.Aspect.class));
    c.sameEnum("sca_walk_end", "SCA_WALK_", names(Observation.Walked.End.class));
    List<String> kinds =
        IntStream.rangeClosed(1, Observation.class.getPermittedSubclasses().length)
            .mapToObj(kind -> Observation.of(indexRecord(kind)).getClass().getSimpleName())
            .map(name -> name.replaceAll("(?<=.)(?=[A-Z])", "_").toUpperCase(Locale.ROOT))
            .toList();
    c.sameEnum("sca_record_kind", "SCA_", kinds, index -> index + 1);
    for (Field value : Values.class.getDeclaredFields()) {
      if (Modifier.isPublic(value.getModifiers())) {
        String prefix = value.getType() == int.class ? "SCA_SLOT_" : "SCA_JUNK_";
        c.equal(prefix + value.getName(), value.getLong(null));
      }
    }
    for (int slot : List.of(4, Values.ARGUMENT, 20_000)) {
      c.equal(
          "SCA_WIDEN(SCA_MIX(SCA_PACK(1U, 2U, 3U, %1$dU)), 2U, %1$dU)".formatted(slot),
          Values.of(1, 2, 3, slot));
    }
    IntStream.of(Actors.NONE, StackSpec.PRIVATE, RunConditions.UNSTEPPED)
        .forEach(none -> c.equal("SCA_NONE", none));
    c.equal("SCA_ROOTS", Actors.ROOTS);
    c.equal("SCA_ACTORS", Actors.LIMIT);
    c.equal("SCA_SHARED_STACKS", StackSpec.MOST_SHARED);
    c.equal("SCA_LANES", RunConditions.MOST_LANES);
    c.equal("SCA_LOCALS", number(LocalsRules.class, "LOCALS_OF_EACH_TYPE"));
    c.equal("SCA_EXPONENT_OF_ONE", number(LocalsRules.class, "EXPONENT_OF_ONE"));
    c.equal("SCA_VIOLATION_TRAPPED", number(ProtectionCheck.class, "VIOLATION_TRAPPED"));
    c.equal("SCA_VIOLATION_IGNORED", number(ProtectionCheck.class, "VIOLATION_IGNORED"));
    plan(c);
    c.assertCompilesEverywhere(folder);
  }

  private static void plan(StaticAssertions c) throws Exception {
    Architecture arch = Architectures.named("ppc64le"); // No two of its facts are equal.
    Step step = new Step(Operation.RESUME, 20, 21, 22, 1, Site.CATCH);
    Move move = new Move(step, 1, false, 23, 24, StackSpec.shared(25, 0), 26, 0, 0);
    Schedule schedule =
        Schedule.of(step)
            .under(
                RunConditions.ORDINARY
                    .withLanes(3)
                    .withPageSize(11)
                    .withFailingCall(12)
                    .withSignals(13));
    List<Long> words =
        words(PlanEncoder.encode(new Plan(schedule, List.of(move)), Set.of(Watch.BOUNDS), arch));
    int header = (int) number(PlanEncoder.class, "HEADER_WORDS");
    c.encoded(
        "sca_target",
        words.subList(0, 6),
        Map.of(
            "slots",
            arch.calleeSaved().size(),
            "frame_slot",
            -1,
            "integer_places",
            arch.registers().places(),
            "red_zone",
            arch.stack().redZone(),
            "caller_area",
            arch.stack().callerArea(),
            "signal_frame",
            arch.stack().signalFrame()));
    c.encoded(
        "sca_plan",
        words.subList(0, header),
        Map.of(
            "watch",
            2,
            "lanes",
            3,
            "page_size",
            11,
            "failing_call",
            12,
            "signals",
            13,
            "step_count",
            1));
    c.encoded(
        "sca_step",
        words.subList(header, words.size()),
        Map.of(
            "operation",
            0,
            "site",
            1,
            "target",
            20,
            "size",
            21,
            "detail",
            22,
            "actor",
            23,
            "next",
            24,
            "stack",
            25,
            "evicted",
            26,
            "control",
            arch.fpControl().flipped(1)));
  }

  @Test
  void eachArchitecturesProbeAgrees() throws Exception {
    for (Architecture arch : Architectures.ALL) {
      StaticAssertions c = new StaticAssertions("probe.h");
      c.holds("SCA_MOST_SLOTS >= " + arch.calleeSaved().size(), "the table has more registers");
      c.holds(
          "SCA_FIXED_REGISTERS >= " + arch.fixedRegisters().size(),
          "Java has more fixed registers");
      Matcher offset =
          Pattern.compile("#define CALL_(\\w+) (\\d+)")
              .matcher(Architectures.nativeSource("probe_macros.inc"));
      assertThat(offset.results())
          .isNotEmpty()
          .allSatisfy(
              found ->
                  c.equal(
                      "offsetof(struct sca_call, %s)"
                          .formatted(found.group(1).toLowerCase(Locale.ROOT)),
                      Long.parseLong(found.group(2))));
      Observation.Arrived seen = new Observation.Arrived(0, indexRecord(1));
      c.word("sca_arrival", "entry", 0);
      c.word("sca_arrival", "control", seen.control());
      c.word("sca_arrival", "thread_fixed[0]", seen.threadFixed(0));
      c.word("sca_arrival", "sp", seen.sp());
      c.word("sca_arrival", "argument", seen.argument());
      c.word("sca_arrival", "entry_offset", seen.entryOffset());
      c.word("sca_arrival", "fixed[0]", seen.fixed(0));
      c.word("sca_arrival", "registers[0]", seen.register(0));
      c.assertCompiles(arch, folder);
    }
  }

  @Test
  void theBenchmarkAgrees() throws Exception {
    StaticAssertions c = new StaticAssertions("bench/task.h");
    c.sameEnum("scb_workload", "SCB_", names(type("bench.Measure$Workload")));
    List<String> answers = names(type("bench.BenchSubject$Answer"));
    c.sameEnum("scb_answer", "SCB_", answers.subList(1, answers.size()), index -> index + 1);
    c.encoded(
        "scb_request",
        words(call(field(type("bench.Measure"), "SWITCH_SHARED_120"), "request")),
        Map.of("workload", 0, "shared", 1, "tasks", 2, "live_bytes", 120));
    c.assertCompilesEverywhere(folder);
  }

  @Test
  void aDifferenceOnEitherSideIsNamed() throws Exception {
    StaticAssertions c = new StaticAssertions("workload/workload.h", "runtime/libc.h");
    c.sameEnum("sca_site", "SCA_SITE_", List.of("CATCH", "PLAIN"));
    c.sameEnum("sca_socket_mode", "SCA_", List.of("BLOCKING", "NON_BLOCKING", "ONLY_IN_JAVA"));
    c.word("sca_step", "verb", 0);
    c.sameList("SCA_DELAY_CHOICES", "5");

    ToolResult result = c.compile(Architectures.ALL.get(0), folder);

    assertThat(result.status()).isNotZero();
    assertThat(result.output())
        .containsPattern("error: .*in Java, SCA_SITE_CATCH is 0")
        .containsPattern("error: .*SCA_SITE_CLEANUP.* not handled")
        .containsPattern("error: .*SCA_ONLY_IN_JAVA.* undeclared")
        .containsPattern("error: .*in Java, offsetof.struct sca_step, verb. is 0")
        .containsPattern("error: .*in Java, SCA_DELAY_CHOICES is 5");
  }
}
