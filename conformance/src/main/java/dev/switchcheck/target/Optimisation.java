package dev.switchcheck.target;

import dev.switchcheck.problem.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A way to build a subject: an optimisation level, and the flags that go with it.
 *
 * @param sanitized whether AddressSanitizer instruments it
 */
public record Optimisation(String level, boolean sanitized) {
  public static final Optimisation O0 = new Optimisation("O0", false);
  public static final Optimisation O2 = new Optimisation("O2", false);
  public static final Optimisation O3_LTO = new Optimisation("O3-lto", false);

  /** As Debian, Fedora and Ubuntu build their packages; the last two optimise at link time. */
  public static final Optimisation O2_DISTRO = new Optimisation("O2-distro", false);

  /** What a run with no --opt tries after O2, in order. */
  public static final List<Optimisation> FURTHER_BUILDS = List.of(O3_LTO, O0, O2_DISTRO);

  private static final List<String> LEVELS =
      List.of("O0", "O2", "Os", "O2-lto", "O3-lto", "O2-distro");
  private static final String SANITIZED = "-asan";

  /** With -w, because the new warnings would stop a subject that has -Werror. */
  private static final String DISTRO_FLAGS =
      "-w -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -D_GLIBCXX_ASSERTIONS -fPIC -fno-omit-frame-pointer"
          + " -fstack-protector-strong -fstack-clash-protection";

  public static Optimisation named(String name) {
    String level = name.strip().replaceFirst("(?i)" + SANITIZED + "$", "");
    return new Optimisation(
        Names.choose("optimisation level", level.replaceFirst("^-", ""), LEVELS),
        !level.equals(name.strip()));
  }

  public Optimisation withSanitizer() {
    return new Optimisation(level, true);
  }

  /** For every compilation and the link. They come after the manifest's flags. */
  public List<String> flags() {
    List<String> flags = new ArrayList<>(List.of("-" + level.substring(0, 2)));
    if (optimisesAtLinkTime()) {
      flags.add("-flto");
    }
    if (sanitized) {
      flags.add("-fsanitize=address");
    }
    return flags;
  }

  /**
   * For the subject and its callers. They come before the manifest's flags, which can undo them.
   */
  public List<String> subjectFlags(Architecture arch) {
    Stream<String> branches = arch.hardening().notes().map(Hardening.Notes::flag).stream();
    return level.equals(O2_DISTRO.level)
        ? Stream.concat(Stream.of(DISTRO_FLAGS.split(" ")), branches).toList()
        : List.of();
  }

  public boolean optimisesAtLinkTime() {
    return level.contains("-");
  }

  @Override
  public String toString() {
    return level + (sanitized ? SANITIZED : "");
  }
}
