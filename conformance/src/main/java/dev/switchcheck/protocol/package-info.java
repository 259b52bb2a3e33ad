/** The channel to a built program's supervisor, and what comes back over it. */
@NullMarked
package dev.switchcheck.protocol;

import org.jspecify.annotations.NullMarked;
