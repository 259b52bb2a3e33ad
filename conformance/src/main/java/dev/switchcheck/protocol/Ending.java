package dev.switchcheck.protocol;

import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * How one request ended.
 *
 * @param code the signal or exit status
 * @param step the index of the step that was under way
 * @param frames code addresses at a crash or hang, innermost first
 * @param interruptions how many signal frames were pushed, the last at {@code interruptedPc}
 * @param output the end of what the subject printed
 */
public record Ending(
    Reason kind,
    int code,
    int step,
    long faultAddress,
    long interruptedPc,
    int interruptions,
    List<Long> frames,
    String output) {

  /** Why it ended. */
  public enum Reason {
    /** The supervisor itself went away. */
    LOST,
    COMPLETED,
    /** The agent found it unsafe to go on; the trace says why. */
    STOPPED,
    SIGNALLED,
    EXITED,
    HUNG,
    OUT_OF_MEMORY,
    FORKED,
    /** AddressSanitizer or the emulated shadow stack objected, and the output says to what. */
    VIOLATED,
    /** The system refused the harness something. {@link Supervisor} throws it as a Problem. */
    AGENT_FAILED
  }

  private static final int AT_START_UP = -1;
  private static final int PRINTED_LINES = 3;
  private static final int PRINTED_WIDTH = 200;
  private static final List<String> SIGNALS =
      List.of(
          ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT"
                  + " CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
              .split(" "));

  /** Whether the subject's constructors were still running. */
  public boolean isAtStartUp() {
    return step == AT_START_UP;
  }

  /** The last that the subject printed, as lines of a message. */
  public List<String> lastWords() {
    List<String> lines =
        output.lines().filter(line -> !line.isBlank() && kind != Reason.VIOLATED).toList();
    return lines.stream()
        .skip(Math.max(0, lines.size() - PRINTED_LINES))
        .map(line -> StringUtils.abbreviate(line.replaceAll("\\p{Cc}", "?"), PRINTED_WIDTH))
        .map(line -> "it printed: " + line)
        .toList();
  }

  /** What happened, as the start of a sentence. */
  public String words() {
    return switch (kind) {
      case LOST -> "the subject's supervisor was killed";
      case COMPLETED -> "the schedule ended early";
      case STOPPED -> "the agent lost track of the subject";
      case SIGNALLED -> "crashed with " + signalName(code);
      case EXITED -> "the process exited with status " + code;
      case HUNG -> "hung";
      case OUT_OF_MEMORY -> "went past the memory limit (1 GiB, 262144 blocks or 65536 mappings)";
      case FORKED -> "forked more than 64 times";
      case VIOLATED -> output.strip();
      case AGENT_FAILED -> "the harness " + output.strip();
    };
  }

  public static String signalName(int number) {
    return number >= 1 && number <= SIGNALS.size()
        ? "SIG" + SIGNALS.get(number - 1)
        : "signal " + number;
  }
}
