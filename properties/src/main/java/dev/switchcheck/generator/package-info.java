/** Random schedules, drawn and shrunk by jqwik. */
@NullMarked
package dev.switchcheck.generator;

import org.jspecify.annotations.NullMarked;
