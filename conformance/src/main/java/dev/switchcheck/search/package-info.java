/** The one loop that tries cases, confirms a failure and shrinks it. */
@NullMarked
package dev.switchcheck.search;

import org.jspecify.annotations.NullMarked;
