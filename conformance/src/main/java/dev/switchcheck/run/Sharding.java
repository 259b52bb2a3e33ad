package dev.switchcheck.run;

import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Results;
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

  /** A cell's family stays together, so that a stale known failure such as "fp.*" is noticed. */
  public List<Job> share(List<Job> jobs) {
    Map<String, Integer> turns = new HashMap<>();
    jobs.forEach(job -> turns.putIfAbsent(group(job), turns.size() % count + 1));
    return jobs.stream().filter(job -> Objects.equals(turns.get(group(job)), index)).toList();
  }

  public Results.Shard describe(List<Job> allJobs) {
    Fingerprint run = new Fingerprint();
    allJobs.forEach(job -> run.add(job.cell().toString()).add(job.check().id()));
    return new Results.Shard(index, count, run.hex());
  }

  private static String group(Job job) {
    return job.cell() + " " + job.check().family();
  }
}
