/** Renders results for the terminal, as HTML, as JUnit XML and as Markdown. */
@NullMarked
package dev.switchcheck.report;

import org.jspecify.annotations.NullMarked;
