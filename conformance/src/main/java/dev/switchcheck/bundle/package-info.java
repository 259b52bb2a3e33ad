/** The files that ship inside the jar, and the cache that they are unpacked to. */
@NullMarked
package dev.switchcheck.bundle;

import org.jspecify.annotations.NullMarked;
