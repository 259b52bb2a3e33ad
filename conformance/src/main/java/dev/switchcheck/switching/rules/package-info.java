/** Compares what the agent saw with what the model expects, and words the difference. */
@NullMarked
package dev.switchcheck.switching.rules;

import org.jspecify.annotations.NullMarked;
