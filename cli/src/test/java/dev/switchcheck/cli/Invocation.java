package dev.switchcheck.cli;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.switchcheck.host.Shell;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One run of the command line, inside the test's JVM. */
record Invocation(int status, String out, String err) {
  static final Path CHECKOUT = Path.of(System.getProperty("checkout")).normalize();

  static Invocation of(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new PrintWriter(out, true),
            new PrintWriter(err, true),
            Stream.of(args).map(String::valueOf).toArray(String[]::new));
    return new Invocation(status, out.toString(), err.toString());
  }

  /** The same run in a JVM of its own, for a test that needs real standard streams. */
  static String shellCommand(Object... args) {
    Stream<Object> jvm =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    return Shell.join(Stream.concat(jvm, Stream.of(args)).map(String::valueOf).toList());
  }

  /** The entries of the results.json in this folder. */
  static List<Result> results(Path out) throws IOException {
    return new JsonMapper()
        .readValue(out.resolve(Results.FILE_NAME).toFile(), Results.class)
        .results();
  }
}
