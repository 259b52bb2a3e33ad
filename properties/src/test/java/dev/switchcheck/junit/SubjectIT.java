package dev.switchcheck.junit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Every check on swco, or on the subject that -Dsubject names. */
class SubjectIT {
  static String subject(java.util.Properties settings) {
    String name = settings.getProperty("subject");
    Path inCheckout = Path.of(System.getProperty("checkout")).resolve(name);
    return Files.exists(inCheckout) ? inCheckout.toString() : name;
  }

  @TestFactory
  Stream<DynamicNode> checks() {
    return Switchcheck.tests(subject(System.getProperties()));
  }
}
