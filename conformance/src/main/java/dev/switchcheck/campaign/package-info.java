/** Carries out the chosen checks in the chosen cells, and turns outcomes into results. */
@NullMarked
package dev.switchcheck.campaign;

import org.jspecify.annotations.NullMarked;
