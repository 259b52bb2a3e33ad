package dev.switchcheck.report;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.CheckGlob;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The porting checklist, ticked from results; the catalogue is the ids of all checks. */
public record Checklist(List<String> catalogue) {
  /** One thing that a port must do, and globs for the checks that prove it. */
  public record Item(String text, String checks) {
    Stream<CheckGlob> globs() {
      return Stream.of(checks.split(",")).map(CheckGlob::new);
    }

    boolean covers(String id) {
      return globs().anyMatch(glob -> glob.matches(id));
    }
  }

  public static final List<Item> ITEMS =
      List.of(
          new Item("The first switch enters the entry function with its argument", "schedule.*"),
          new Item(
              "Every callee-saved integer register is saved, the frame pointer included",
              "registers.integer"),
          new Item("Every callee-saved floating-point register is saved", "registers.float"),
          new Item(
              "The thread pointer and other fixed registers are left alone", "registers.fixed"),
          new Item("The compiler sees the switch as a call", "registers.compiled"),
          new Item(
              "The top of the stack is rounded down, and every frame keeps the alignment",
              "alignment.*"),
          new Item("The first frame lies inside the stack", "stack.*"),
          new Item("Floating-point control state starts sane and is swapped", "fp.*"),
          new Item("The guard is as wide as stack probes assume", "guard.*"),
          new Item(
              "The saved sp is below all that the switch keeps on the stack", "shared-stack.*"),
          new Item("sp is lowered before a store and raised after a load", "signal.*"),
          new Item("The first frame ends both kinds of backtrace", "unwind.*"),
          new Item(
              "The stack is not executable, and any landing pads and notes are right",
              "hardening.stack, hardening.bti, hardening.pac, hardening.notes"),
          new Item("Nothing of the thread is kept in a context", "thread.*"));

  /** One list for each subject on each architecture. */
  public String render(Results run) {
    StringBuilder text = new StringBuilder();
    for (ResultGroup port :
        ResultGroup.group(
            run.results().stream(), result -> List.of(result.subject(), result.arch()))) {
      text.append(
          "\nPorting checklist: " + port.lead().subject() + " on " + port.lead().arch() + "\n");
      ITEMS.forEach(item -> text.append(line(item, port.results())));
    }
    return Text.printable(text.toString());
  }

  /** A tick takes a pass, and that every other check of the item passed or does not apply. */
  private String line(Item item, List<Result> port) {
    List<Result> own = port.stream().filter(result -> item.covers(result.check())).toList();
    List<String> notRun =
        catalogue.stream()
            .filter(
                id ->
                    item.covers(id) && own.stream().noneMatch(result -> result.check().equals(id)))
            .toList();
    List<Result> others = own.stream().filter(result -> result.status() != Status.PASS).toList();
    boolean ticked =
        notRun.isEmpty()
            && others.size() < own.size()
            && others.stream().allMatch(result -> result.status() == Status.UNSUPPORTED);
    List<String> remarks = new ArrayList<>();
    ResultGroup.group(others.stream(), Result::status)
        .forEach(alike -> remarks.add(alike.lead().status() + ": " + Text.some(alike.checks(), 2)));
    if (own.isEmpty() || !notRun.isEmpty()) {
      remarks.add("not run: " + (own.isEmpty() ? item.checks() : Text.some(notRun, 2)));
    }
    String line = "  [" + (ticked ? "x" : " ") + "] " + item.text() + "\n";
    return remarks.isEmpty() ? line : line + Text.fill("        ", remarks, "; ");
  }
}
