package dev.switchcheck.campaign;

import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.results.Results;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Part {@code index} of {@code count} of a run, from 1. */
public record Sharding(int index, int count) {
  public static Sharding parse(String text) {
    Matcher parts = Pattern.compile("([1-9][0-9]{0,3})/([1-9][0-9]{0,3})").matcher(text.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
      throw new Problem("\"" + text + "\" is not I/N with I from 1 to N, such as 2/4");
    }
    return new Sharding(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  /** Deals the groups out in turn. */
  public List<Job> share(List<Job> jobs) {
    Map<String, Integer> turns = new HashMap<>();
    jobs.forEach(job -> turns.putIfAbsent(group(job), turns.size() % count + 1));
    return jobs.stream().filter(job -> Objects.equals(turns.get(group(job)), index)).toList();
  }

  /** Shards are parts of one run if they agree on all this. Their seeds may differ. */
  public Results.Shard describe(
      List<Job> allJobs, RunnerChoice runner, SearchBudget budget, boolean strict) {
    Fingerprint run =
        new Fingerprint().add(List.of(runner, budget.tries(), budget.length(), strict).toString());
    allJobs.forEach(
        job ->
            run.add(job.cell() + " " + job.cell().emulate() + job.otherBuilds())
                .add(job.check().id())
                .add(group(job)));
    // Each CI job may have built its own archives, and those differ in time stamps.
    allJobs.stream()
        .flatMap(job -> job.cell().port().sources().stream())
        .distinct()
        .filter(source -> !source.startsWith(Manifest.BUILD_FOLDER))
        .filter(source -> Language.of(source).orElseThrow() != Language.PREBUILT)
        .forEach(run::addContent);
    return new Results.Shard(index, count, run.hex());
  }

  /**
   * A cell with known failures stays whole. A part of it could not tell that an entry is stale, or
   * that a check only met a fault that is known.
   */
  private static String group(Job job) {
    boolean whole = !job.cell().port().knownFailures().isEmpty();
    return job.cell() + (whole ? "" : " " + job.check().family());
  }
}
