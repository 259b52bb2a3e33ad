package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architectures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A private copy of the walk-through's library, with its fault fixed, to edit and to check. */
record Tinyco(Path folder) {
  static final String HOST = Architectures.find(System.getProperty("os.arch")).orElseThrow().name();
  static final String ADAPTER =
      """
      #include <switchcheck.h>
      #include "tinyco.h"
      void sc_context_make(void *c, void *stack, size_t size, sc_entry entry, void *arg) {
          tinyco_make((tinyco_context *)c, stack, size, entry, arg);
      }
      void sc_context_switch(void *from, void *to) {
          tinyco_switch((tinyco_context *)from, (tinyco_context *)to);
      }
      """;
  private static final String MANIFEST =
      """
      name = "tinyco"
      sources = ["adapter.c"]

      [arch.x86_64]
      sources = ["x86_64.S"]

      [arch.aarch64]
      sources = ["aarch64.S"]
      """;

  static Tinyco in(Path folder) throws IOException {
    Tinyco library = new Tinyco(Files.createDirectories(folder));
    for (String name : List.of("tinyco.h", "x86_64.S", "aarch64.S")) {
      Files.copy(Invocation.CHECKOUT.resolve("docs/tinyco").resolve(name), folder.resolve(name));
    }
    return library
        .edit("aarch64.S", "d8, d10", "d8, d9, d10")
        .write("adapter.c", ADAPTER)
        .write(Manifest.FILE_NAME, MANIFEST);
  }

  Tinyco write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
    return this;
  }

  Tinyco edit(String name, String old, String replacement) throws IOException {
    String text = Files.readString(folder.resolve(name));
    assertThat(text).contains(old);
    return write(name, text.replace(old, replacement));
  }

  /** Adds lines to the manifest, below the line that holds {@code anchor}. */
  Tinyco configure(String anchor, String lines) throws IOException {
    return edit(Manifest.FILE_NAME, anchor + "\n", anchor + "\n" + lines + "\n");
  }

  Path out() {
    return folder.resolve("out");
  }

  Invocation check(String arch, String checks, Object... more) {
    Stream<Object> usual =
        Stream.of(
            "check",
            folder,
            "--arch",
            arch,
            "--checks",
            checks,
            "--opt=O2",
            "--tries",
            5,
            "--out",
            out());
    return Invocation.of(Stream.concat(usual, Stream.of(more)).toArray());
  }

  Map<String, Status> verdicts() throws IOException {
    return Invocation.results(out()).stream()
        .collect(Collectors.toMap(Result::check, Result::status));
  }
}
