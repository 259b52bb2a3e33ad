/** Compares what the agent saw with what the model expects, and words the difference. */
@NullMarked
package dev.switchcheck.judge;

import org.jspecify.annotations.NullMarked;
