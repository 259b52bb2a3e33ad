package dev.switchcheck.cli;

import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A planted fault, and the lines of a replay file that shows it, separated by slashes. */
record SavedFault(String fault, AdapterKind adapter, String arch, String check, String body) {
  String flag() {
    return "-DFAULT=" + fault;
  }

  /** Writes the replay file, which names the faulty subject by a relative path. */
  Path writeTo(Path folder) throws IOException {
    return Files.writeString(
        folder.resolve("saved.txt"),
        "switchcheck-replay 1\ncheck %s\nsubject %s\narch %s\n%s\n"
            .formatted(check, folder.relativize(subject()), arch, body.replace(" / ", "\n")));
  }

  Path subject() {
    return FaultLibrary.subject(fault + "-" + adapter, adapter, List.of(flag()));
  }

  Path fixedSubject() {
    return FaultLibrary.subject("plain-" + adapter, adapter, List.of());
  }
}
