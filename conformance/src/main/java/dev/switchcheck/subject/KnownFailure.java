package dev.switchcheck.subject;

import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.util.List;

/** An entry of [known-failures]. An empty list stands for every compiler or level. */
public record KnownFailure(CheckGlob checks, List<Compiler> compilers, List<Optimisation> opts) {
  public boolean appliesTo(Compiler compiler, Optimisation opt) {
    return (compilers.isEmpty() || compilers.contains(compiler))
        && (opts.isEmpty() || opts.contains(opt));
  }
}
