/** The checks that run scripts on a scheduler in virtual time, and their driver. */
@NullMarked
package dev.switchcheck.scheduler;

import org.jspecify.annotations.NullMarked;
