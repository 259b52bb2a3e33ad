/** Where processes run: on this machine or in a container. */
@NullMarked
package dev.switchcheck.host;

import org.jspecify.annotations.NullMarked;
