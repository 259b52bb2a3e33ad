package dev.switchcheck.check;

import dev.switchcheck.bundle.Fingerprint;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Names a fault by its symptoms. Two failures of one build that have one id are taken for one
 * fault.
 */
public final class FaultId {
  private static final String HANG = "hang: ";

  /** Numbers, and the names of coroutines, tasks and descriptors, differ between schedules. */
  private static final Pattern DETAILS =
      Pattern.compile("\\b(0x\\w+|[0-9.]+(ms|s|B)?|[A-Z]{1,2}|[PSCK][0-9][rwab]?)\\b");

  private FaultId() {}

  public static String of(Object... symptoms) {
    return new Fingerprint()
        .add(DETAILS.matcher(List.of(symptoms).toString()).replaceAll(""))
        .hex();
  }

  /**
   * A loop can be stopped anywhere, so a hang is known only by what the subject was asked to do.
   */
  public static String ofHang(String action) {
    return HANG + action;
  }

  public static boolean isHang(String id) {
    return id.startsWith(HANG);
  }

  /** Why a check that only met another's fault gives no verdict. */
  public static String reportedBy(String check) {
    return "no verdict: it met the fault that " + check + " reports";
  }
}
