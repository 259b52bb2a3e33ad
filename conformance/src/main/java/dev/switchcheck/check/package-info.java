/** What a check and its outcome are. It knows no family of checks. */
@NullMarked
package dev.switchcheck.check;

import org.jspecify.annotations.NullMarked;
