package dev.switchcheck.scheduler.script;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** One argument of a step, which is one word of its text: a choice of names, or an amount. */
public enum Slot {
  TASK("A B C D E F G H I J K L M N O Z"),
  STACK("stack1 stack2"),
  COND("C1 C2 C3"),
  CHANNEL("P1 P2 S1 S2"),
  END("P1r P1w P2r P2w S1a S1b S2a S2b"),
  EVENTS("in out in+out"),
  FILLER("negative silent"),
  SOCKET("K1 K2"),
  SOCKET_KIND("unix tcp listener"),
  TARGET("unix-listener unix-refuser tcp-listener tcp-refuser"),
  RECEIVER("read readv recv recvfrom recvmsg"),
  SENDER("write writev send sendto sendmsg"),
  RECEIVE_FLAG("no-flag MSG_DONTWAIT MSG_PEEK MSG_WAITALL"),
  SEND_FLAG("no-flag MSG_DONTWAIT"),
  SEND_SIZE("1B 1024B 16384B"),
  ACT("sends closes"),
  DELAY("5ms 3000ms"),
  MODE("blocking non-blocking"),
  SOCKET_TIMEOUT("none 2000ms 10000ms"),
  POLL_TIMEOUT("0ms 500ms ever"),
  SELECT_TIMEOUT("0ms 500ms 10000ms ever aeons"),
  DURATION("short long negative-seconds too-many-nanoseconds"),
  LACK("descriptors allocation1 allocation2 allocation3 allocation4 allocation5 epoll-watches"),
  TIME(0, Integer.MAX_VALUE, "ms"),
  SHORT_TIME(0, 1_000_000, "ms"),
  TIMEOUT(Slot.NONE, Integer.MAX_VALUE, "ms"),
  SHIFT(-1_000_000, 1_000_000, "s"),
  BYTES(0, 32_768, "B"),
  COUNT(0, 10_000, ""),
  CROWD(1, 10_000, ""),
  NUMBER(0, 131_072, "");

  /** The time-out that never comes. */
  public static final int NONE = -1;

  private static final String EVER = "ever";

  private final String names;
  private final int least;
  private final int most;
  private final String unit;

  Slot(String names) {
    this.names = names;
    least = 0;
    most = (int) names.chars().filter(letter -> letter == ' ').count();
    unit = "";
  }

  Slot(int least, int most, String unit) {
    names = "";
    this.least = least;
    this.most = most;
    this.unit = unit;
  }

  /** The number of names to choose from. */
  public int choices() {
    return most + 1;
  }

  private List<String> names() {
    return List.of(names.split(" "));
  }

  public String word(int value) {
    if (!names.isEmpty()) {
      return names().get(value);
    }
    return this == TIMEOUT && value == NONE ? EVER : value + unit;
  }

  int read(String word) {
    if (!names.isEmpty()) {
      String what = name().toLowerCase(Locale.ROOT).replace('_', ' ');
      return names().indexOf(Names.choose(what, word, names()));
    }
    if (this == TIMEOUT && word.equalsIgnoreCase(EVER)) {
      return NONE;
    }
    int floor = this == TIMEOUT ? 0 : least;
    if (word.matches("(?i)[-+]?[0-9]{1,18}" + unit)) {
      long value = Long.parseLong(word.substring(0, word.length() - unit.length()));
      if (value >= floor && value <= most) {
        return (int) value;
      }
    }
    throw new Problem(
        "\"%s\" is not from %d%s to %d%s%s"
            .formatted(word, floor, unit, most, unit, this == TIMEOUT ? ", or " + EVER : ""));
  }

  /** Values to try in place of this one, the plainest first. */
  IntStream simpler(int value) {
    if (!names.isEmpty()) {
      return IntStream.range(0, value);
    }
    if (this == BYTES && value == 0) {
      return IntStream.of(1);
    }
    long size = this == TIMEOUT && value == NONE ? Long.MAX_VALUE : Math.abs(value);
    return IntStream.of(1, 10, 1_000, 10_000, 100_000, 3_600_000)
        .filter(round -> round < size)
        .map(round -> this == SHIFT && value < 0 ? -round : round);
  }
}
