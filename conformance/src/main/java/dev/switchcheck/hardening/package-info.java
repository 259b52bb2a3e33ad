/** Examines what a subject's files ask of the linker, and runs it with protections enforced. */
@NullMarked
package dev.switchcheck.hardening;

import org.jspecify.annotations.NullMarked;
