package dev.switchcheck.protocol;

import static dev.switchcheck.protocol.JavaSide.call;
import static dev.switchcheck.protocol.JavaSide.number;
import static dev.switchcheck.protocol.JavaSide.words;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Asserts the layouts of the supervisor's messages, as Java's decoders read them. */
final class SupervisorLayouts {
  static final ByteOrder ORDER = ByteOrder.BIG_ENDIAN;

  private SupervisorLayouts() {}

  static void greeting(StaticAssertions c) throws Exception {
    long path = number(Supervisor.class, "PATH_BYTES");
    long[] words = new long[6 + (int) path / Long.BYTES];
    System.arraycopy(
        new long[] {number(Supervisor.class, "GREETING"), 7, 1, 10, 11, 12, '/'}, 0, words, 0, 7);
    Supervisor.Greeting greeting = Supervisor.readGreeting(stream(words), ORDER);
    assertThat(greeting.loaded()).containsExactly(new LoadedCode("/", 10, 11, 12));
    c.word("sca_greeting", "magic", 0);
    c.word("sca_greeting", "features", words(words).indexOf(greeting.features()));
    c.word("sca_greeting", "module_count", 2);
    c.equal("offsetof(struct sca_greeting, modules)", 3 * Long.BYTES);
    c.encoded(
        "sca_module",
        words(words).subList(3, words.length),
        Map.of("bias", 10, "start", 11, "end", 12));
    c.equal("sizeof(((struct sca_module *)0)->path)", path);
  }

  static void reply(StaticAssertions c) throws Exception {
    ByteArrayInputStream input = stream(LongStream.range(0, 100).toArray());
    int before = input.available();
    Ending ending = ((Reply) call(Supervisor.class, "readReply", input, ORDER)).ending();
    long headerBytes = number(Supervisor.class, "HEADER_WORDS") * Long.BYTES;
    long traceBytes = before - input.available() - headerBytes - ending.output().length();
    c.equal("sizeof(struct sca_reply_header)", headerBytes);
    c.word(
        "sca_reply_header",
        "summary.ending",
        List.of(Ending.Reason.values()).indexOf(ending.kind()));
    c.word("sca_reply_header", "summary.code", ending.code());
    c.word("sca_reply_header", "summary.step", ending.step());
    c.word("sca_reply_header", "summary.fault_address", ending.faultAddress());
    c.word("sca_reply_header", "summary.interrupted_pc", ending.interruptedPc());
    c.word("sca_reply_header", "summary.interruptions", ending.interruptions());
    c.word("sca_reply_header", "summary.frames[0]", ending.frames().get(0));
    c.word("sca_reply_header", "trace_words", traceBytes / Long.BYTES);
    c.word("sca_reply_header", "output_bytes", ending.output().length());
  }

  private static ByteArrayInputStream stream(long[] words) {
    ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
    bytes.order(ORDER).asLongBuffer().put(words);
    return new ByteArrayInputStream(bytes.array());
  }
}
