/** Problems that the user must fix, worded for someone who does not read Java. */
@NullMarked
package dev.switchcheck.problem;

import org.jspecify.annotations.NullMarked;
