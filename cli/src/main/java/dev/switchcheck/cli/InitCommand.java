package dev.switchcheck.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
  private static final String NO_URL = "PUT THE GIT URL OF SWITCHCHECK HERE";

  @Spec private CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Default: the current folder.")
  private Path folder = Path.of(".");

  @Option(
      names = "--adapter",
      paramLabel = "KIND",
      description =
          "coroutine, if the library owns the stacks (the default); context, for a bare make/switch pair; or runtime, for a scheduler.")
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
          "Where the workflow clones switchcheck from. Default: where this copy came from.")
  private String url = BuildOrigin.read().url();

  @Override
  public void run() {
    String kind = Names.choose("adapter", adapter, List.of("coroutine", "context", "runtime"));
    Path subject = folder.toAbsolutePath().normalize();
    Path here = Path.of("").toAbsolutePath();
    Optional<Path> git =
        Stream.iterate(subject, Objects::nonNull, Path::getParent)
            .filter(each -> Files.exists(each.resolve(".git")))
            .findFirst();
    Path repository = git.orElse(subject.startsWith(here) ? here : subject);
    String usualName = Objects.toString(git.orElse(subject).getFileName(), "mylib");
    Map<String, String> values =
        Map.of(
            "NAME",
            quoted(Objects.requireNonNullElse(name, usualName)),
            "ARCHS",
            String.join(", ", Architectures.ALL.stream().map(Architecture::name).toList()),
            "URL",
            quoted(url.isEmpty() ? NO_URL : url),
            "REF",
            quoted(BuildOrigin.read().ref()),
            "SUBJECT",
            quoted("./" + repository.relativize(subject)));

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
              + Shell.path(folder));
    }
    if (workflow && url.isEmpty()) {
      out.println("This copy does not know its git URL. Write it into the workflow, as URL.");
    }
  }

  private void write(Map<Path, String> templates, Map<String, String> values) {
    for (Path file : templates.keySet()) {
      if (Files.exists(file)) {
        throw new Problem(file + " exists already; nothing was written");
      }
    }
    StringSubstitutor filler =
        new StringSubstitutor(values, "@{", "}").setDisableSubstitutionInValues(true);
    PrintWriter out = spec.commandLine().getOut();
    templates.forEach(
        (file, template) -> {
          TextFiles.write(file, filler.replace(resource(template)));
          out.println("wrote " + Path.of("").toAbsolutePath().relativize(file));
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
