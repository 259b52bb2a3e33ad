/** The public Java API: the checks as JUnit tests. Every other package may change. */
@NullMarked
package dev.switchcheck.junit;

import org.jspecify.annotations.NullMarked;
