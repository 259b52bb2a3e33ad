/** Hands a saved failure over: to gdb, or as a C program that needs no harness. */
@NullMarked
package dev.switchcheck.reproduce;

import org.jspecify.annotations.NullMarked;
