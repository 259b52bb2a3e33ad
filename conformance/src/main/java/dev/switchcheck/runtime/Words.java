package dev.switchcheck.runtime;

import dev.switchcheck.runtime.program.Step;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts times, results and poll events into messages. */
final class Words {
  private static final List<String> POLL_BITS =
      List.of("POLLIN", "POLLPRI", "POLLOUT", "POLLERR", "POLLHUP", "POLLNVAL");

  /** The same numbers on all three architectures. */
  private static final Map<Integer, String> ERRORS =
      Map.ofEntries(
          Map.entry(4, "EINTR"),
          Map.entry(9, "EBADF"),
          Map.entry(11, "EAGAIN"),
          Map.entry(16, "EBUSY"),
          Map.entry(17, "EEXIST"),
          Map.entry(22, "EINVAL"),
          Map.entry(24, "EMFILE"),
          Map.entry(32, "EPIPE"),
          Map.entry(88, "ENOTSOCK"),
          Map.entry(99, "EADDRNOTAVAIL"),
          Map.entry(104, "ECONNRESET"),
          Map.entry(106, "EISCONN"),
          Map.entry(107, "ENOTCONN"),
          Map.entry(110, "ETIMEDOUT"),
          Map.entry(111, "ECONNREFUSED"),
          Map.entry(114, "EALREADY"),
          Map.entry(115, "EINPROGRESS"));

  private Words() {}

  static String time(long microseconds) {
    return BigDecimal.valueOf(microseconds, 3).stripTrailingZeros().toPlainString() + "ms";
  }

  static String quote(Step step) {
    return "\"" + step + "\"";
  }

  static String errno(int error) {
    return ERRORS.getOrDefault(error, "errno " + error);
  }

  static String result(Event event) {
    return event.value() + (event.error() == 0 ? "" : " (" + errno(event.error()) + ")");
  }

  static String events(long bits) {
    return bits == 0
        ? "0"
        : IntStream.range(0, Short.SIZE)
            .filter(bit -> (bits >> bit & 1) != 0)
            .mapToObj(
                bit -> bit < POLL_BITS.size() ? POLL_BITS.get(bit) : "0x%x".formatted(1 << bit))
            .collect(Collectors.joining("|"));
  }
}
