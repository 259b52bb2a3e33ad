package dev.switchcheck.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.io.StringReader;
import org.apache.commons.io.IOUtils;

/** Fills this package's HTML and XML templates, escaping every value. */
final class Templates {
  private Templates() {}

  static String fill(String name, Object model) {
    return Mustache.compiler()
        .emptyStringIsFalse(true)
        .withEscaper(text -> Escapers.HTML.escape(Text.printable(text)))
        .withLoader(part -> new StringReader(source(part)))
        .compile(source(name))
        .execute(model);
  }

  private static String source(String name) {
    try {
      return IOUtils.toString(Templates.class.getResource(name), UTF_8);
    } catch (IOException e) {
      throw Problem.cannot("read the template " + name, e);
    }
  }
}
