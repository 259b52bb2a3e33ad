/** Every check, defined once. */
@NullMarked
package dev.switchcheck.catalog;

import org.jspecify.annotations.NullMarked;
