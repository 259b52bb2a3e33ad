/** The scripts of the runtime family: their steps, their text and their simpler forms. */
@NullMarked
package dev.switchcheck.scheduler.script;

import org.jspecify.annotations.NullMarked;
