/** The command line. */
@NullMarked
package dev.switchcheck.cli;

import org.jspecify.annotations.NullMarked;
