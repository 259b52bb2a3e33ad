/** Compiles a subject and the agent into one program, for one cell. */
@NullMarked
package dev.switchcheck.build;

import org.jspecify.annotations.NullMarked;
