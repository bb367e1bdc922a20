/** Finds out what this machine has. {@link dev.berth.agent.discovery.Machine} is the way in. */
@NullMarked
package dev.berth.agent.discovery;

import org.jspecify.annotations.NullMarked;
