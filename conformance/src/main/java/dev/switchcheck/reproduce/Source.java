package dev.switchcheck.reproduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import dev.switchcheck.arch.Architecture;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.schedule.Actors;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Operation;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/** The text of an emitted program, put together from the templates of its parts. */
record Source(Scene scene, String explanation, Set<Part> parts) {
  private static final List<String> ARCH_SECTIONS =
      List.of("probe", "fixed", "control", "frame", "traps");

  String text(String commands) {
    Map<String, Object> values = new HashMap<>();
    Stream.of(Part.values()).forEach(part -> values.put(part.name(), parts.contains(part)));
    values.put("plainCall", parts.stream().noneMatch(Part::makesTheCall));
    putSchedule(values);
    putArchitecture(values, scene.cell().arch());
    values.put(
        "parts",
        parts.stream()
            .flatMap(part -> part.template().stream())
            .map(name -> render(name, values))
            .toList());
    values.put("title", inComment(scene.check() + " does not hold for " + scene.cell() + ":", " "));
    values.put("finding", inComment(explanation.indent(4).stripTrailing(), " "));
    // In a command, either sign is inside quotes, where two more quotes change nothing.
    values.put("commands", inComment(commands.indent(4).stripTrailing(), "''"));
    return render("program", values) + "\n";
  }

  private static String inComment(String text, String separator) {
    return text.replaceAll("(?<=\\*)(?=/)|(?<=/)(?=\\*)", separator);
  }

  private void putSchedule(Map<String, Object> values) {
    Map<Integer, List<String>> bodies = Statements.of(scene, parts);
    values.put(
        "actors", bodies.keySet().stream().map(Actors::name).collect(Collectors.joining(", ")));
    values.put("rootLines", Objects.requireNonNull(bodies.remove(Actors.ROOT)));
    values.put("otherRoots", functions(bodies, true));
    values.put("coroutines", functions(bodies, false));
    values.put(
        "sharedStacks",
        scene.plan().moves().stream()
            .filter(move -> move.operation() == Operation.OPEN_STACK)
            .map(move -> Map.of("name", Actors.stackName(move.step().target())))
            .toList());
    values.put("contexts", scene.adapter().hasContexts());
    values.put("threadInit", scene.adapter().functions().contains("sc_thread_init"));
    values.put("transfers", scene.uses(Operation.TRANSFER));
    values.put("fills", scene.uses(Operation.FILL));
    values.put("overflows", scene.uses(Operation.OVERFLOW));
    Conditions conditions = scene.conditions();
    values.put("repeats", conditions.rounds() > 1);
    values.put("rounds", conditions.rounds());
    values.put("simulatesPages", conditions.pageSize() != 0);
    values.put("failsACall", conditions.failingCall() != 0);
    values.put("pageSize", conditions.pageSize());
    values.put("failingCall", conditions.failingCall());
  }

  private static List<Map<String, Object>> functions(
      Map<Integer, List<String>> bodies, boolean roots) {
    return bodies.entrySet().stream()
        .filter(body -> Actors.isRoot(body.getKey()) == roots)
        .map(body -> Map.of("name", Actors.name(body.getKey()), "lines", body.getValue()))
        .toList();
  }

  private boolean isChecked(Architecture.Register register) {
    return parts.contains(Part.SIGNAL_FRAMES)
        || scene.check().equals(register.floating() ? "registers.float" : "registers.integer");
  }

  private void putArchitecture(Map<String, Object> values, Architecture arch) {
    List<Architecture.Register> table = arch.calleeSaved();
    values.put("entryMisalignment", arch.entryMisalignment());
    values.put("registerCount", table.size());
    values.put("integerNames", names(table, false));
    values.put("floatNames", names(table, true));
    values.put(
        "checkedRegisters",
        IntStream.range(0, table.size())
            .filter(i -> isChecked(table.get(i)))
            .mapToObj(i -> numbered(table.get(i).name(), i))
            .toList());
    values.put(
        "fixedRegisters",
        IntStream.range(0, arch.fixedRegisters().size())
            .mapToObj(i -> numbered(arch.fixedRegisters().get(i), i))
            .toList());
    values.put(
        "fields",
        arch.fpControl().fields().stream()
            .map(f -> Map.of("name", f.name(), "place", "%d, 0x%x".formatted(f.shift(), f.mask())))
            .toList());
    Map<String, String> sections = new HashMap<>();
    for (String wanted : ARCH_SECTIONS) {
      Map<String, Object> one = new HashMap<>(values);
      ARCH_SECTIONS.forEach(section -> one.put(section, section.equals(wanted)));
      sections.put(wanted, render("arch/" + arch.name(), one));
    }
    values.put("arch", sections);
  }

  private static Map<String, String> numbered(String name, int index) {
    return Map.of("name", name, "index", String.valueOf(index));
  }

  private static String names(List<Architecture.Register> table, boolean floating) {
    return table.stream()
        .filter(register -> register.floating() == floating)
        .map(Architecture.Register::name)
        .collect(Collectors.joining(", "));
  }

  private static String render(String name, Map<String, Object> values) {
    return Mustache.compiler()
        .escapeHTML(false)
        .withLoader(partial -> new StringReader(template(partial)))
        .compile(template(name))
        .execute(values)
        .strip();
  }

  private static String template(String name) {
    try {
      return IOUtils.resourceToString("/dev/switchcheck/reproduce/" + name + ".mustache", UTF_8);
    } catch (IOException e) {
      throw Problem.cannot("read the template " + name, e);
    }
  }
}
