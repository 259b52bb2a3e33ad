package dev.switchcheck.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.Stream;

/** A short name for some content, which changes when the content does. */
public final class Fingerprint {
  private static final int BYTES = 10;
  private final MessageDigest digest;

  public Fingerprint() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }

  public Fingerprint add(String text) {
    return add(text.getBytes(UTF_8));
  }

  public Fingerprint add(byte[] bytes) {
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
    digest.update(bytes);
    return this;
  }

  public Fingerprint addContent(Path file) {
    try {
      digest.update(ByteBuffer.allocate(Integer.BYTES).putInt((int) Files.size(file)).array());
      Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return this;
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  /** The name, execute bit and content of each file under the folder, but for hidden files. */
  static String ofFolder(Path folder) throws IOException {
    Fingerprint all = new Fingerprint();
    try (Stream<Path> tree = Files.walk(folder)) {
      tree.filter(
              file -> Files.isRegularFile(file) && !file.getFileName().toString().startsWith("."))
          .sorted()
          .forEach(
              file ->
                  all.add(folder.relativize(file) + " " + Files.isExecutable(file))
                      .addContent(file));
    }
    return all.hex();
  }

  public String hex() {
    return HexFormat.of().formatHex(digest.digest(), 0, BYTES);
  }
}
