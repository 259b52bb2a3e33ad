package dev.switchcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.runner.Shell;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.text.StringSubstitutor;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Writes the files that a new subject starts from. */
@Command(
    name = "init",
    description = "Write a commented manifest and an adapter to fill in.",
    sortOptions = false)
final class InitCommand implements Runnable {
  private static final String URL_VARIABLE = "${{ vars.SWITCHCHECK_URL }}";

  @Spec private CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Default: the current folder.")
  private Path folder = Path.of(".");

  @Option(
      names = "--adapter",
      paramLabel = "KIND",
      description =
          "coroutine, if the library owns the stacks (the default), or context, for a bare make/switch pair.")
  private String adapter = "coroutine";

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "The subject's name in reports. Default: that of the git repository, else of DIR.")
  private @Nullable String name;

  @Option(
      names = "--workflow",
      description =
          "Also write .github/workflows/switchcheck.yml; in a folder with a manifest, only that.")
  private boolean workflow;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "Where the workflow clones switchcheck from. Default: the repository variable SWITCHCHECK_URL.")
  private String url = URL_VARIABLE;

  @Override
  public void run() {
    String kind = Names.choose("adapter", adapter, List.of("coroutine", "context"));
    Path subject = folder.toAbsolutePath().normalize();
    Path repository =
        Stream.iterate(subject, Objects::nonNull, Path::getParent)
            .filter(each -> Files.exists(each.resolve(".git")))
            .findFirst()
            .orElse(
                subject.startsWith(Path.of("").toAbsolutePath())
                    ? Path.of("").toAbsolutePath()
                    : subject);
    Map<String, String> values =
        Map.of(
            "NAME",
                quoted(
                    name != null
                        ? name
                        : Objects.toString(
                            (Files.exists(repository.resolve(".git")) ? repository : subject)
                                .getFileName(),
                            "mylib")),
            "ARCHS",
                Architectures.ALL.stream()
                    .map(Architecture::name)
                    .collect(Collectors.joining(", ")),
            "URL", quoted(url),
            "SUBJECT", quoted("./" + repository.relativize(subject)));
    Path manifest = subject.resolve(Manifest.FILE_NAME);
    boolean fresh = !workflow || !Files.exists(manifest);
    Map<Path, String> templates = new LinkedHashMap<>();
    if (fresh) {
      templates.put(manifest, Manifest.FILE_NAME);
      templates.put(subject.resolve("adapter.c"), kind + ".c");
    }
    if (workflow) {
      templates.put(repository.resolve(".github/workflows/switchcheck.yml"), "workflow.yml");
    }
    write(templates, values);
    PrintWriter out = spec.commandLine().getOut();
    if (fresh) {
      out.println(
          "Fill in the adapter, list your sources in the manifest, then run: switchcheck check "
              + Shell.quote(folder));
    }
    if (workflow && url.equals(URL_VARIABLE)) {
      out.println(
          "On GitHub, set the repository variable SWITCHCHECK_URL to the URL that you cloned switchcheck from.");
    }
  }

  private void write(Map<Path, String> templates, Map<String, String> values) {
    for (Path file : templates.keySet()) {
      if (Files.exists(file)) {
        throw new Problem(file + " exists already; nothing was written");
      }
    }
    StringSubstitutor filler =
        new StringSubstitutor(values, "@", "@").setDisableSubstitutionInValues(true);
    templates.forEach(
        (file, template) -> {
          TextFiles.write(file, filler.replace(resource(template)));
          spec.commandLine()
              .getOut()
              .println("wrote " + Path.of("").toAbsolutePath().relativize(file));
        });
  }

  /** A JSON string is a string in TOML and in YAML too. */
  private static String quoted(String text) {
    return new TextNode(text).toString();
  }

  private static String resource(String template) {
    try {
      return IOUtils.resourceToString(
          "dev/switchcheck/cli/" + template + ".template",
          UTF_8,
          InitCommand.class.getClassLoader());
    } catch (IOException e) {
      throw Problem.cannot("read the template " + template, e);
    }
  }
}
