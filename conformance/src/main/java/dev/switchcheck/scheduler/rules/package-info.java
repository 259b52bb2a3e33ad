/** Judges what the tasks of a script saw. No I/O. */
@NullMarked
package dev.switchcheck.scheduler.rules;

import org.jspecify.annotations.NullMarked;
