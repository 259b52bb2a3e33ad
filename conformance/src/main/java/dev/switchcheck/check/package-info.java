/** What a check is, and the ways in which one is carried out. */
@NullMarked
package dev.switchcheck.check;

import org.jspecify.annotations.NullMarked;
