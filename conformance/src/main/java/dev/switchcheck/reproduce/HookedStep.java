package dev.switchcheck.reproduce;

import dev.switchcheck.scheduler.script.ScriptStep;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * A step that calls libc, as a C expression that gives its result or minus errno.
 *
 * @param plainWaitMs how long the plain call waits
 */
record HookedStep(ScriptStep step, long plainWaitMs) {
  String expression() {
    String end = "&" + word(0);
    String fd = word(0) + ".fd";
    return switch (step.verb()) {
      case CALL_SOCKET -> opening();
      case CALL_SOCKET_AT ->
          "({ occupy_numbers(%d); long made = %s; free_numbers(); made; })"
              .formatted(step.argument(2), opening());
      case CALL_CONNECT ->
          "connect_to(%s, %s, %d)".formatted(end, family(), word(1).endsWith("listener") ? 1 : 0);
      case CALL_RECEIVE -> receiving();
      case CALL_SEND -> withPeer(4, "reads", word(1), 0, transfer());
      case CALL_POLL ->
          withPeer(
              4,
              word(3),
              word(0),
              1,
              "poll_one((struct pollfd){%s, %s}, %d)"
                  .formatted(fd, TaskSteps.events(step.argument(1)), number(2)));
      case CALL_ACCEPT ->
          withPeer(
              1, "connects", word(0), 0, "result_of(accept(" + fd + ", NULL, NULL) < 0 ? -1 : 0)");
      case CALL_SELECT ->
          withPeer(
              4,
              word(3),
              word(0),
              1,
              "select_one(%s, %s, %s)"
                  .formatted(fd, TaskSteps.events(step.argument(1)), selectTimeout()));
      case CALL_SLEEP -> "result_of(usleep(" + step.argument(0) + "000))";
      case CALL_NANOSLEEP ->
          "result_of(nanosleep(&(struct timespec){%s}, NULL))"
              .formatted(
                  List.of("0, 500000000", "2, 500000000", "-1, 0", "0, 1000000000")
                      .get(step.argument(0)));
      case CALL_SET_MODE ->
          "result_of(fcntl(%1$s, F_SETFL, fcntl(%1$s, F_GETFL) %2$sO_NONBLOCK))"
              .formatted(fd, word(1).equals("blocking") ? "& ~" : "| ");
      case CALL_SET_TIMEOUT -> "set_timeouts(%s, %d)".formatted(fd, Math.max(0, number(1)));
      case CALL_DUP -> "replace_with_dup(" + end + ")";
      case CALL_CLOSE -> "result_of(close(" + fd + "))";
      case PEER_SENDS -> "(peer_sends(%s, %d), 0)".formatted(end, step.argument(1));
      case PEER_CLOSES -> "(peer_closes(" + end + ", 0), 0)";
      default -> throw new IllegalArgumentException(step.toString());
    };
  }

  private String word(int index) {
    return step.verb().slots().get(index).word(step.argument(index));
  }

  /** The amount in a word such as 500ms; -1 if there is none. */
  private int number(int index) {
    return NumberUtils.toInt(StringUtils.getDigits(word(index)), -1);
  }

  private String family() {
    return word(1).startsWith("tcp") ? "AF_INET" : "AF_UNIX";
  }

  private String opening() {
    return "open_socket(&%s, %s, %d)"
        .formatted(word(0), family(), word(1).equals("listener") ? 1 : 0);
  }

  private String selectTimeout() {
    return switch (word(2)) {
      case "ever" -> "NULL";
      case "aeons" -> "&(struct timeval){(time_t)1 << (8 * sizeof(time_t) - 2)}";
      default -> "&(struct timeval){%d, %d}".formatted(number(2) / 1000, number(2) % 1000 * 1000);
    };
  }

  /** With MSG_WAITALL the bytes arrive in parts. */
  private String receiving() {
    int size = number(2);
    boolean waitsForAll = word(3).equals("MSG_WAITALL") && word(0).startsWith("recv");
    String call = withPeer(5, word(4), word(1), waitsForAll ? size : (size + 1) / 2, transfer());
    return waitsForAll && size >= 10 ? "(peer_sends(&%s, 1), %s)".formatted(word(1), call) : call;
  }

  private String transfer() {
    int size = number(2);
    String flags = word(3).replace("no-flag", "0");
    String arguments =
        switch (word(0)) {
          case "read", "write" -> "buffer, " + size;
          case "readv", "writev" -> "PARTS(" + size + "), 2";
          case "recv", "send" -> "buffer, " + size + ", " + flags;
          case "recvfrom", "sendto" -> "buffer, " + size + ", " + flags + ", NULL, 0";
          default -> "MESSAGE(" + size + "), " + flags;
        };
    return "result_of(%s(%s.fd, %s))".formatted(word(0), word(1), arguments);
  }

  /** The peer acts only if that is what ends the plain call. */
  private String withPeer(int delayIndex, String act, String end, int size, String call) {
    int delay = number(delayIndex);
    return delay == plainWaitMs
        ? "(later(%d, peer_%s, &%s, %d), %s)".formatted(delay, act, end, size, call)
        : call;
  }
}
