/** Runs processes in a Docker container that holds the compilers and QEMU. */
@NullMarked
package dev.switchcheck.host.docker;

import org.jspecify.annotations.NullMarked;
