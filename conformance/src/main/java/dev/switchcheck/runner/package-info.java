/** Where processes run: on this machine or in a container. */
@NullMarked
package dev.switchcheck.runner;

import org.jspecify.annotations.NullMarked;
