package dev.switchcheck.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every file that the compiler and linker really read, the system's own included. */
record Dependencies(List<String> files) {
  private static final String FILE = "dependencies.txt";
  private static final Pattern MAKE_WORD = Pattern.compile("(?:\\\\.|[^\\s\\\\])++");

  static final Pattern TOOLCHAIN =
      Pattern.compile(
          "[SMgr]?crt(1|i|n|begin.?|end.?|fastmath)\\.o|ld-linux.*|libclang_rt.*"
              + "|lib(c|c_nonshared|m|m-[0-9.]+|mvec|dl|rt|util|pthread|gcc|gcc_s|gcc_eh|atomic|stdc\\+\\+)\\.(a|so.*)");

  /** Reads what a build wrote into {@code out}; relative names start at {@code folder}. */
  static Dependencies reported(Path out, Path folder) throws IOException {
    String rules = new String(Files.readAllBytes(out.resolve(BuildScripts.HEADERS)), UTF_8);
    String trace = new String(Files.readAllBytes(out.resolve(BuildScripts.LIBRARIES)), UTF_8);
    Stream<String> headers =
        MAKE_WORD
            .matcher(rules)
            .results()
            .map(word -> word.group().replaceAll("\\\\([ #])", "$1").replace("$$", "$"))
            .filter(word -> !word.equals("object:"));
    // Some linkers name each member that they take from an archive.
    Stream<String> linked = trace.lines().map(line -> line.replaceFirst("\\.a\\([^/]*\\)$", ".a"));
    return new Dependencies(
        Stream.concat(headers, linked)
            .map(name -> folder.resolve(name).toString())
            .filter(name -> !name.startsWith(out.toString()))
            .distinct()
            .toList());
  }

  static Dependencies stored(Path entry) {
    return new Dependencies(TextFiles.read(entry.resolve(FILE)).lines().toList());
  }

  void store(Path entry) throws IOException {
    Files.write(entry.resolve(FILE), files);
  }

  /** Leaves out the start-up files and the C and C++ libraries. */
  Stream<Path> libraries() {
    return files.stream()
        .filter(Inputs.LIBRARY.asMatchPredicate())
        .map(Path::of)
        .filter(file -> !TOOLCHAIN.matcher(String.valueOf(file.getFileName())).matches());
  }

  /** A fingerprint of what the files now hold, as the runner sees them. */
  String state(Runner runner) {
    Fingerprint state = new Fingerprint();
    int batch = 500; // A script is one argument, and the kernel limits its length.
    for (int from = 0; from < files.size(); from += batch) {
      List<String> some = files.subList(from, Math.min(files.size(), from + batch));
      state.add(
          runner
              .run("sha1sum -- " + Shell.join(some) + " 2>/dev/null", Duration.ofMinutes(2))
              .output());
    }
    return state.hex();
  }
}
