package dev.switchcheck.subject;

import dev.switchcheck.problem.Names;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;

/** A pattern for check ids, with {@code *} and {@code ?}; a family's name alone means all of it. */
public record CheckGlob(String text) {
  public CheckGlob {
    text = text.strip().toLowerCase(Locale.ROOT);
  }

  public boolean matches(String id) {
    return FilenameUtils.wildcardMatch(id, text) || id.startsWith(text + ".");
  }

  /** The refusal of a glob that matches none of these ids. */
  public Optional<String> objection(Collection<String> ids) {
    if (ids.stream().anyMatch(this::matches)) {
      return Optional.empty();
    }
    Set<String> valid = new LinkedHashSet<>(ids);
    ids.forEach(id -> valid.add(id.substring(0, id.indexOf('.')) + ".*"));
    return Optional.of(Names.unknown("check", text, valid));
  }
}
