/** Results, and the files and text that show them. */
@NullMarked
package dev.switchcheck.report;

import org.jspecify.annotations.NullMarked;
