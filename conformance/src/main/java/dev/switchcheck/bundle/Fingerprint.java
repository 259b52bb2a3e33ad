package dev.switchcheck.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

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
      return add(Files.readAllBytes(file));
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  public String hex() {
    return HexFormat.of().formatHex(digest.digest(), 0, BYTES);
  }
}
