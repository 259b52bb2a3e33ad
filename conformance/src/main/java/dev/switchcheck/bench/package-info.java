/** Measures subjects through their adapters, side by side. */
@NullMarked
package dev.switchcheck.bench;

import org.jspecify.annotations.NullMarked;
