package dev.switchcheck.campaign;

import dev.switchcheck.bundle.Bundle;
import dev.switchcheck.bundle.Cache;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.subject.ManifestReader;
import dev.switchcheck.subject.Subjects;
import java.util.function.Consumer;

/** The cache, the bundle and the subjects, wired as every entry point needs them. */
public record Environment(Cache cache, Bundle bundle, Subjects subjects) {
  public static Environment open() {
    Cache cache = Cache.standard();
    Bundle bundle = Bundle.unpack(cache);
    return new Environment(cache, bundle, new Subjects(bundle, new ManifestReader(Catalog.IDS)));
  }

  public Runners runners(RunnerChoice choice, Consumer<String> news) {
    return new Runners(choice, bundle, cache, news);
  }
}
