package dev.switchcheck.check;

import java.util.Iterator;

/** Makes random cases. The same arguments give the same endless sequence. */
public interface CaseGenerator {
  <C> Iterator<Sample<C>> draw(CaseMix<C> mix, SearchBudget budget);
}
