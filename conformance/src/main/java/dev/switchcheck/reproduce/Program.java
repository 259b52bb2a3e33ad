package dev.switchcheck.reproduce;

import dev.switchcheck.protocol.Ending;
import java.util.ArrayList;
import java.util.List;

/**
 * The test program in a file from {@code --emit-c}. A child process takes the steps, so that it can
 * crash.
 *
 * @param functions C code, without the helpers that it calls
 * @param steps the child's statements
 * @param helpers C code, from which it gets what it calls
 * @param unnamed helpers that it needs without calling them
 * @param cxx code that must be compiled as C++; mostly empty
 * @param flags for the compiler
 * @param headline of the finding that it looks for
 */
record Program(
    String functions,
    List<String> steps,
    String helpers,
    List<String> unnamed,
    String cxx,
    List<String> flags,
    String headline,
    Conditions verdict) {
  static final String WATCH = "now->watching = 1; /* The fault shows next. */";
  static final String PASS = "_exit(NO_FAULT);";

  /**
   * C conditions on the child's wait status.
   *
   * @param hasValues whether the child leaves what it expected and found
   */
  record Conditions(String shown, String passed, boolean hasValues) {
    static final String EXITED_WITH_FAULT = "status == FAULT << 8";
    static final String EXITED_WITHOUT = "status == NO_FAULT << 8";
    static final String TIMED_OUT = "now->watching && WTERMSIG(status) == SIGALRM";

    static final Conditions CRASH =
        new Conditions(
            "now->watching && WIFSIGNALED(status) && WTERMSIG(status) != SIGALRM",
            EXITED_WITHOUT,
            false);

    /** The child ends as the check's process did. */
    static Conditions ofDeath(Ending ending) {
      String shown =
          switch (ending.kind()) {
            case HUNG -> TIMED_OUT;
            case SIGNALLED ->
                "now->watching && WTERMSIG(status) == "
                    + Ending.signalName(ending.code()).replace("signal ", "");
            case EXITED -> "now->watching && status == " + ending.code() + " << 8";
            case OUT_OF_MEMORY, FORKED ->
                throw new Unshowable(
                    "the subject runs away, and the program would have no limit to stop it");
            default -> throw Unshowable.needsHarness();
          };
      return new Conditions(shown, EXITED_WITHOUT, false);
    }
  }

  Program showing(String otherHeadline, Conditions otherVerdict) {
    return new Program(functions, steps, helpers, unnamed, cxx, flags, otherHeadline, otherVerdict);
  }

  /** The steps, in memory that holds junk, and never falling through into the parent's code. */
  List<String> childSteps() {
    List<String> all = new ArrayList<>(steps);
    all.set(0, all.get(0) + " mallopt(M_PERTURB, 0x5a); /* New and freed memory holds junk. */");
    if (!all.get(all.size() - 1).startsWith("_exit")) {
      all.add("_exit(OTHER);");
    }
    return all;
  }

  /** A C function with these statements. */
  static String function(String signature, List<String> statements) {
    return "static " + signature + " {\n" + String.join("\n", statements).indent(4) + "}";
  }

  /** These statements, in a loop whose counter is named round. */
  static List<String> repeated(int rounds, List<String> statements) {
    List<String> lines = new ArrayList<>();
    lines.add("for (int round = 1; round <= " + rounds + "; round++) {");
    statements.forEach(line -> lines.add("    " + line));
    lines.add("}");
    return lines;
  }
}
