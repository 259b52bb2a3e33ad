/** One table for each architecture; its native half is the folder of the same name. */
@NullMarked
package dev.switchcheck.target;

import org.jspecify.annotations.NullMarked;
