package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The parts of the mutation campaign that need no compiler. */
class MutationCampaignTest {
  private static final String LABELS =
      "# a comment\na.c\tf: x;\tdrop\tequivalent\twhy\na.c\tf: y;\tdrop\tmissing rule\twhy\n";

  @Test
  void cLinesAreDroppedOrChanged() {
    assertThat(inFunction("    copy(to, from->low); /* 1 < 2 */"))
        .containsExactly(";", "copy(from->low, to); /* 1 < 2 */");
    assertThat(inFunction("    if (a < b) {"))
        .containsExactly("if (!(a < b)) {", "if (0) {", "if (b < a) {", "if (a <= b) {");
    assertThat(inFunction("    size_t size = 64;"))
        .containsExactly("size_t size = 65;", "size_t size = 0;");
  }

  @Test
  void instructionsAreDroppedOrChanged() {
    assertThat(replacements("a.S", "  .p2align 4\nswitch:\n  mov %r8, 24(%rax)\n  jne 1f\n"))
        .containsExactly("", "mov %r8, 32(%rax)", "mov 24(%rax), %r8", "", "je 1f");
  }

  @Test
  void keysDifferAndOutliveAMoveOfTheirLine() {
    String source = "void f(void) {\n    g(1, 1);\n    g(1, 1);\n}\n";
    List<Mutant> mutants = Mutators.of("a.c", source);
    assertThat(mutants.stream().map(Mutant::key))
        .doesNotHaveDuplicates()
        .contains("a.c\tf: g(1, 1); (2)\t1 to 2 (2)")
        .isEqualTo(
            Mutators.of("a.c", "/* two\n lines */\n" + source).stream().map(Mutant::key).toList());
    assertThat(mutants.get(0).applyTo(source)).isEqualTo("void f(void) {\n;\n    g(1, 1);\n}\n");
  }

  @Test
  void onlyMissingRulesLowerTheScore() {
    assertThat(score(570, "a.c\tf: x;\tdrop", 100).passes()).isTrue();
    assertThat(score(570, "a.c\tf: y;\tdrop", 30).passes()).isTrue();
    assertThat(score(570, "a.c\tf: y;\tdrop", 31).passes()).isFalse();
  }

  @Test
  void anUnlabelledSurvivorOrASmallRunFails() {
    assertThat(score(570, "a.c\tf: z;\tdrop", 1).passes()).isFalse();
    assertThat(score(498, "a.c\tf: x;\tdrop", 1).passes()).isFalse();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new MutantScore("a.c\tf: x;\tdrop\tfine\twhy"));
  }

  private static MutantScore score(int killed, String survivor, int times) {
    MutantScore score = new MutantScore(LABELS);
    IntStream.range(0, killed).forEach(i -> score.add("mutant " + i, MutantScore.KILLED));
    IntStream.range(0, times).forEach(i -> score.add(survivor, MutantScore.SURVIVED));
    return score;
  }

  private static List<String> inFunction(String line) {
    return replacements("a.c", "void f(void) {\n" + line + "\n}\n");
  }

  private static List<String> replacements(String file, String source) {
    return Mutators.of(file, source).stream().map(mutant -> mutant.replacement().strip()).toList();
  }
}
