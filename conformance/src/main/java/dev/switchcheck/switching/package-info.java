/** The checks that run schedules of switches, and their driver. */
@NullMarked
package dev.switchcheck.switching;

import org.jspecify.annotations.NullMarked;
