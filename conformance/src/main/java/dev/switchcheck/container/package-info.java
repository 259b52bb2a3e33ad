/** Runs processes in a Docker container that holds the compilers and QEMU. */
@NullMarked
package dev.switchcheck.container;

import org.jspecify.annotations.NullMarked;
