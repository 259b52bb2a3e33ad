package dev.switchcheck.problem;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Something that stops the harness, with a message that is shown as it is, without a trace. */
public class Problem extends RuntimeException {
  public Problem(String message) {
    super(message);
  }

  public Problem(String message, Throwable cause) {
    super(message, cause);
  }

  /** A failed file operation; {@code action} reads like "write /some/file". */
  public static Problem cannot(String action, IOException cause) {
    return new Problem("cannot " + action + ": " + reason(cause), cause);
  }

  /** Any exception in one line: enough for a bug report, and no stack trace. */
  public static Problem from(Throwable cause) {
    if (cause instanceof Problem problem) {
      return problem;
    }
    if (cause instanceof CompletionException && cause.getCause() != null) {
      return from(cause.getCause());
    }
    if (cause instanceof OutOfMemoryError) {
      return new Problem(
          "out of memory ("
              + cause.getMessage()
              + "); see ulimit -a, or give Java more, as in JAVA_TOOL_OPTIONS=-Xmx2g",
          cause);
    }
    if (cause instanceof StackOverflowError) {
      return new Problem("out of stack; an input is nested too deeply", cause);
    }
    if (cause instanceof InvalidPathException path) {
      String hint = " (accents need a UTF-8 locale, such as LC_ALL=C.UTF-8)";
      return new Problem(
          "cannot use the path \"%s\": %s".formatted(path.getInput(), path.getReason() + hint),
          cause);
    }
    String place =
        Stream.of(cause.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("dev.switchcheck"))
            .findFirst()
            .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
            .orElse("");
    return new Problem("a bug in switchcheck, please report it: " + cause + place, cause);
  }

  /** The message alone, as users see it. */
  @Override
  @SuppressWarnings("OverrideThrowableToString") // Our users do not read Java class names.
  public String toString() {
    return String.valueOf(getMessage());
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is in the way";
    }
    if (cause instanceof CharacterCodingException) {
      return "it is not UTF-8 text; save it as UTF-8";
    }
    if (cause instanceof FileSystemException system && system.getReason() != null) {
      return system.getReason();
    }
    return String.valueOf(cause.getMessage());
  }
}
