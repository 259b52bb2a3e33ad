package dev.switchcheck.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.switchcheck.build.BuildFailure;
import dev.switchcheck.build.Cell;
import dev.switchcheck.bundle.Cache;
import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.campaign.Checker;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.ReplayWriter;
import dev.switchcheck.campaign.RunnerChoice;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.check.CaseGenerator;
import dev.switchcheck.cli.MutantHunter.Trial;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Breaks swco one line at a time, and counts how often the harness notices. See docs/mutants.md.
 */
final class MutationCampaign {
  private static final Path LABELS =
      Invocation.CHECKOUT.resolve("cli/src/test/resources/survivors.tsv");
  private static final Path WORK = Invocation.CHECKOUT.resolve("cli/target/mutants");
  private static final Path SAVED = WORK.resolve("results.tsv");
  private static final List<String> COPIED =
      List.of(
          "core-native/include",
          "core-native/src",
          "core-native/runtime",
          "subjects/swco",
          "subjects/swco-context");

  /** Left out are the files that no adapter calls, error texts, and notes to other tools. */
  private static final Pattern SOURCES =
      Pattern.compile(
          "src/arch/(x86_64|aarch64|riscv64)/switch\\.S|src/(?!error|tools|backend)\\w+\\.[ch]"
              + "|runtime/scheduler/(?!mailbox|mutex|helpers|inbox|gnu_source)\\w+\\.[ch]");

  /** The share of the candidates that is tried, out of 100. */
  private static final int SAMPLE = 36;

  private final Path root;
  private final MutantObjects objects;
  private final MutantHunter hunter;
  private final MutantTrials trials;
  private final Set<String> codeSeen = new HashSet<>();

  /** By a mutant's key and the fingerprint of its unchanged file. */
  private final Map<String, Fate> saved = new HashMap<>();

  /** What became of a mutant, the fingerprint of its object code, and the check that killed it. */
  private record Fate(String word, String code, String killer) {
    boolean isOpen() {
      return word.equals(MutantScore.NOT_RUN) || word.equals(MutantScore.SURVIVED);
    }
  }

  private MutationCampaign(Environment environment, Runners runners, Path copy) throws IOException {
    for (String folder : COPIED) {
      FileUtils.copyDirectory(
          Invocation.CHECKOUT.resolve(folder).toFile(), copy.resolve(folder).toFile());
    }
    root = copy.resolve("core-native");
    objects =
        new MutantObjects(
            runners.local(), environment.bundle().nativeSources().resolve("include"), copy);
    ReplayWriter replays = new ReplayWriter(copy, environment.subjects(), List.of());
    CaseGenerator cases = new MutantHunter.RememberedCases(new JqwikGenerator());
    hunter = new MutantHunter(new Checker(runners, cases, replays, /* strict= */ true), objects);
    Path withGcs = copy.resolve("subjects/swco/gcs.toml");
    TextFiles.write(
        withGcs,
        ShadowStackIT.withNewQemu(withGcs.getParent())
            .replace("aarch64/*.S\"", "aarch64/*.S\", '" + MutantObjects.GCS_CLAIM + "'"));
    trials =
        new MutantTrials(
            environment.subjects().find(copy.resolve("subjects/swco").toString()),
            environment.subjects().find(copy.resolve("subjects/swco-context").toString()),
            environment.subjects().find(withGcs.toString()));
    for (String line : Files.exists(SAVED) ? Files.readAllLines(SAVED) : List.<String>of()) {
      List<String> fields = List.of(line.split("\t", -1));
      saved.put(
          String.join("\t", fields.subList(0, 4)),
          new Fate(fields.get(4), fields.get(5), fields.get(6)));
    }
  }

  /**
   * Takes a pattern that picks what runs, by the mutant's key, last fate and label, and the trial.
   */
  public static void main(String[] args) throws IOException {
    Predicate<String> chosen = Pattern.compile(args[0]).asPredicate();

    MutantScore score = new MutantScore(TextFiles.read(LABELS));
    Environment environment = Environment.open();
    // Thousands of programs are built, so they stay out of the user's cache.
    Cache cache = new Cache(WORK.resolve("cache"));
    try (Cache.Scratch scratch = cache.scratch();
        Runners runners =
            new Runners(RunnerChoice.LOCAL, environment.bundle(), cache, news -> {})) {
      new MutationCampaign(environment, runners, scratch.folder()).run(chosen, score);
    } finally {
      FileUtils.deleteDirectory(cache.root().resolve("programs").toFile());
    }
    score.report().forEach(System.out::println);
    System.exit(score.passes() ? 0 : 1);
  }

  private List<Mutant> sample() throws IOException {
    try (Stream<Path> tree = Files.walk(root)) {
      return tree.map(file -> root.relativize(file).toString())
          .filter(SOURCES.asMatchPredicate())
          .sorted()
          .flatMap(file -> Mutators.of(file, TextFiles.read(root.resolve(file))).stream())
          .filter(MutationCampaign::isSampled)
          .toList();
    }
  }

  /** By its key alone, so that a change elsewhere in the file keeps the sample and its labels. */
  private static boolean isSampled(Mutant mutant) {
    return Long.parseLong(new Fingerprint().add(mutant.key()).hex().substring(0, 8), 16) % 100
        < SAMPLE;
  }

  private void run(Predicate<String> chosen, MutantScore score) throws IOException {
    for (Mutant mutant : sample()) {
      String source = TextFiles.read(root.resolve(mutant.file()));
      String id = mutant.key() + "\t" + new Fingerprint().add(source).hex();
      Fate fate = saved.getOrDefault(id, new Fate(MutantScore.NOT_RUN, "", ""));
      String about = String.join("\t", mutant.key(), fate.word(), score.cause(mutant.key()), "");
      boolean tried = false;
      for (List<Trial> round : trials.rounds(mutant)) {
        if (!fate.isOpen()) {
          break;
        }
        List<Trial> picked =
            hunter.passedUnchanged(
                round.stream().filter(trial -> chosen.test(about + trial)).toList());
        if (!picked.isEmpty()) {
          fate = tryOut(mutant, source, picked);
          tried = true;
        }
      }
      if (tried) {
        String line = String.join("\t", id, fate.word(), fate.code(), fate.killer());
        Files.writeString(SAVED, line + "\n", CREATE, APPEND);
        System.out.println(String.join("\t", mutant.key(), fate.word(), fate.killer()));
      }
      codeSeen.add(fate.code());
      score.add(mutant.key(), fate.word());
    }
  }

  private Fate tryOut(Mutant mutant, String source, List<Trial> round) {
    Path file = root.resolve(mutant.file());
    Cell plain = trials.rounds(mutant).get(0).get(0).cell();
    codeSeen.add(objects.fingerprint(plain, mutant.isAssembly()));
    try {
      TextFiles.write(file, mutant.applyTo(source));
      objects.changed(Optional.of(file));
      String code = objects.fingerprint(plain, mutant.isAssembly());
      if (codeSeen.contains(code)) {
        return new Fate(MutantScore.SAME_CODE, code, "");
      }
      hunter.link(round.get(0));
      return hunter
          .killer(round)
          .map(killer -> new Fate(MutantScore.KILLED, code, killer))
          .orElse(new Fate(MutantScore.SURVIVED, code, ""));
    } catch (BuildFailure e) {
      return new Fate(MutantScore.NOT_BUILT, "", "");
    } finally {
      TextFiles.write(file, source);
      objects.changed(Optional.empty());
    }
  }
}
