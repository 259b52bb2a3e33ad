package dev.switchcheck.hardening;

import dev.switchcheck.build.Executable;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.target.Hardening;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads x86-64 code for switches that leave CET's shadow stack behind. */
final class ShadowStacks {

  private static final String OF_INTEREST =
      "file format|>:$|,%rsp$|(pop|xchg).*%rsp|%rsp,%rbp|rstorssp";
  private static final Pattern MEMBER = Pattern.compile("(.*): +file format .*");
  private static final Pattern LABEL = Pattern.compile("[0-9a-f]+ <(.*)>:");
  private static final Pattern LOADS_SP =
      Pattern.compile(
          "\\t(mov +.*,%rsp|lea +[^(]*\\(%r(?!sp|bp).*,%rsp|pop +%rsp|xchg +(%rsp,.*|.*,%rsp))$");

  /** An instruction that gives rsp a new value. */
  private record Load(Path file, String member, String function, boolean hasFramePointer) {
    boolean isIn(Binary object) {
      return file.equals(object.file())
          && (member.equals(file.toString()) || object.name().endsWith("(" + member + ")"));
    }
  }

  private final List<Load> loads = new ArrayList<>();
  private final SubjectBinaries parts;
  private boolean switched;

  ShadowStacks(SubjectBinaries parts) {
    this.parts = parts;
    parts.binaries().stream().map(Binary::file).distinct().forEach(this::scan);
  }

  List<String> falseClaims(Hardening.Notes notes) {
    if (switched) {
      return List.of();
    }
    // Compilers also load rsp, to free an array of variable length, but only under a frame pointer.
    // Such a load counts only if nothing else can be the switch.
    boolean mayBeElsewhere =
        loads.stream().anyMatch(load -> !load.hasFramePointer)
            || !parts.unread().isEmpty()
            || parts.switchInLibc().isPresent()
            || parts.binaries().stream()
                .flatMap(Binary::references)
                .anyMatch(reference -> reference.symbol().equals("pthread_create"));
    return parts.binaries().stream()
        .filter(object -> object.claims(notes.property(), notes.shadowStackClaim()))
        .flatMap(
            object ->
                loads.stream()
                    .filter(load -> load.isIn(object) && !(load.hasFramePointer && mayBeElsewhere))
                    .limit(1)
                    .map(
                        load ->
                            "%s claims SHSTK, but %s switches stacks and nothing switches the shadow stack"
                                .formatted(object.name(), load.function)))
        .toList();
  }

  private void scan(Path file) {
    Executable executable = parts.executable();
    String objdump =
        Shell.join(
            List.of(
                executable.toolchain().gnu("objdump"),
                "-d",
                "--no-show-raw-insn",
                file.toString()));
    Completed listing =
        executable
            .runner()
            .run(
                "LC_ALL=C " + objdump + " | sed 's/ *#.*//' | grep -E " + Shell.quote(OF_INTEREST),
                Duration.ofMinutes(2));
    if (!listing.succeeded()) {
      throw new Problem("cannot disassemble " + file + ":\n" + listing.output());
    }
    String member = "";
    String function = "";
    boolean hasFramePointer = false;
    for (String line : listing.output().lines().toList()) {
      Matcher memberLine = MEMBER.matcher(line);
      Matcher label = LABEL.matcher(line);
      if (memberLine.matches()) {
        member = memberLine.group(1);
      } else if (label.matches()) {
        function = label.group(1);
        hasFramePointer = function.contains(".cold"); // The prologue is in the hot part.
      } else if (LOADS_SP.matcher(line).find() && !line.endsWith("%rbp,%rsp")) {
        loads.add(new Load(file, member, function, hasFramePointer));
      } else {
        hasFramePointer |= line.endsWith("%rsp,%rbp");
        switched |= line.contains("\trstorssp");
      }
    }
  }
}
