package dev.switchcheck.junit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Every check on swco, or on the subject that -Dsubject names. */
class SubjectTest {
  static String subject() {
    String name = System.getProperty("subject");
    Path inCheckout = Path.of(System.getProperty("checkout")).resolve(name);
    return Files.exists(inCheckout) ? inCheckout.toString() : name;
  }

  @TestFactory
  Stream<DynamicNode> checks() {
    return Switchcheck.tests(subject());
  }
}
