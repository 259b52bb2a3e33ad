package dev.switchcheck.cli;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a bad command line. */
final class Usage {
  private Usage() {}

  static String explain(ParameterException problem) {
    CommandLine command = problem.getCommandLine();
    String cause = String.valueOf(problem.getMessage());
    if (problem instanceof UnmatchedArgumentException unmatched) {
      String word = unmatched.getUnmatched().get(0).replaceFirst("=.*", "");
      if (word.startsWith("-")) {
        cause = Names.unknown("option", word, command.getCommandSpec().optionsMap().keySet());
      } else if (!command.getSubcommands().isEmpty()) {
        cause = Names.unknown("command", word, command.getSubcommands().keySet());
      }
    }
    return cause + "\nSee `" + command.getCommandSpec().qualifiedName() + " --help`.";
  }

  /** Refuses a number outside its range. */
  static int within(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new Problem(option + " must be from " + least + " to " + most + ", not " + value);
    }
    return value;
  }
}
