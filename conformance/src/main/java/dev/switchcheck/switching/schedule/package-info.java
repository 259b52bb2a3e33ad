/** Schedules, and the model that says where control must go in one. No I/O. */
@NullMarked
package dev.switchcheck.switching.schedule;

import org.jspecify.annotations.NullMarked;
