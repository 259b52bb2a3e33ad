package dev.switchcheck.check;

/** Which random cases a check wants. Each family has its own kind of mix and of case. */
public interface CaseMix<C> {
  Class<C> caseType();
}
