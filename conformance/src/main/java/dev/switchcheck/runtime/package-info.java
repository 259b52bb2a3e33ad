/** Runs programs on a subject's scheduler in virtual time, and judges what its tasks saw. */
@NullMarked
package dev.switchcheck.runtime;

import org.jspecify.annotations.NullMarked;
