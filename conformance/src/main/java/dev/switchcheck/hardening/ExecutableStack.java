package dev.switchcheck.hardening;

import dev.switchcheck.build.Executable;
import dev.switchcheck.build.Variant;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Procedure;
import dev.switchcheck.hardening.Binary.StackNote;
import java.util.List;
import java.util.stream.Stream;

/**
 * Examines the linked program and each part of the subject. A part fails even if this linker
 * accepts it, as Debian 13's accepts a missing note, because users have other linkers.
 */
public final class ExecutableStack implements Procedure {
  private static final String NOTE = ".section .note.GNU-stack, \"\", %progbits";

  @Override
  public Outcome run(CheckContext context) {
    boolean needsNote = context.cell().arch().hardening().noteOrExecutableStack();
    Executable executable = context.build(Variant.PLAIN);
    boolean linkedExecutable =
        asksForExecution(SubjectBinaries.linked(executable, executable.file()), needsNote);
    SubjectBinaries parts = SubjectBinaries.of(context);
    boolean overruled =
        !linkedExecutable
            && context.cell().port().ldflags().stream()
                .anyMatch(flag -> flag.contains("noexecstack"));
    // The loader obeys a shared library, whatever the program says.
    List<String> faults =
        parts.binaries().stream()
            .filter(part -> asksForExecution(part, needsNote) && !(overruled && part.isObject()))
            .map(
                part ->
                    linkedExecutable || !part.isObject()
                        ? "the stack is executable, because " + describe(part)
                        : describe(part) + ", so other links can make the stack executable")
            .toList();
    if (!faults.isEmpty()) {
      return FileOutcomes.broken(
          faults,
          "end each assembly file with  " + NOTE + "  and take the address of no nested function");
    }
    if (linkedExecutable) {
      return FileOutcomes.broken(
          List.of("the stack is executable, though none of the subject's own objects asks for it"),
          "look at the manifest's ldflags, and at the libraries that they name");
    }
    return FileOutcomes.held(
        Stream.concat(
            parts.objects().stream()
                .filter(object -> object.stackNote() != StackNote.NOT_EXECUTABLE)
                .map(object -> describe(object) + ", which this link ignores"),
            parts.caveats()));
  }

  private static boolean asksForExecution(Binary binary, boolean needsNote) {
    return binary.stackNote() == StackNote.EXECUTABLE
        || (needsNote && binary.stackNote() == StackNote.MISSING);
  }

  private static String describe(Binary binary) {
    return binary.name()
        + (binary.stackNote() == StackNote.MISSING
            ? " has no stack note"
            : " asks for an executable stack");
  }
}
