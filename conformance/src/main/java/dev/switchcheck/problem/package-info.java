/** Problems that are the user's to mend, worded for someone who does not read Java. */
@NullMarked
package dev.switchcheck.problem;

import org.jspecify.annotations.NullMarked;
