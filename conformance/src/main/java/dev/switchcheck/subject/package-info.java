/** A library under test, as its manifest describes it. */
@NullMarked
package dev.switchcheck.subject;

import org.jspecify.annotations.NullMarked;
