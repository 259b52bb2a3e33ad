/** The programs of the runtime family: their steps, their text and their simpler forms. */
@NullMarked
package dev.switchcheck.runtime.program;

import org.jspecify.annotations.NullMarked;
