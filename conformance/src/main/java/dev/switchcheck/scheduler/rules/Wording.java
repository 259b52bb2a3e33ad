package dev.switchcheck.scheduler.rules;

import dev.switchcheck.scheduler.script.ScriptStep;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Puts times, results and poll events into messages. */
final class Wording {
  private static final List<String> POLL_BITS =
      List.of("POLLIN", "POLLPRI", "POLLOUT", "POLLERR", "POLLHUP", "POLLNVAL");

  /** The same numbers on every architecture. */
  private static final String ERRORS =
      " 4=EINTR 9=EBADF 11=EAGAIN 12=ENOMEM 16=EBUSY 17=EEXIST 22=EINVAL 24=EMFILE 32=EPIPE 88=ENOTSOCK"
          + " 99=EADDRNOTAVAIL 104=ECONNRESET 106=EISCONN 107=ENOTCONN 110=ETIMEDOUT"
          + " 111=ECONNREFUSED 114=EALREADY 115=EINPROGRESS ";

  private Wording() {}

  static String time(long microseconds) {
    return BigDecimal.valueOf(microseconds, 3).stripTrailingZeros().toPlainString() + "ms";
  }

  static String quote(ScriptStep step) {
    return "\"" + step + "\"";
  }

  static String errno(int error) {
    return Objects.requireNonNullElse(
        StringUtils.substringBetween(ERRORS, " " + error + "=", " "), "errno " + error);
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
