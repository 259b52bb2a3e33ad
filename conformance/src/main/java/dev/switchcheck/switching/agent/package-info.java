/** Sends a plan to the agent, and reads what the agent observed. */
@NullMarked
package dev.switchcheck.switching.agent;

import org.jspecify.annotations.NullMarked;
