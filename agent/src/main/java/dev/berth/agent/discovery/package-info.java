/** Finds out what this machine has. {@link dev.berth.agent.discovery.Discovery} is the way in. */
@NullMarked
package dev.berth.agent.discovery;

import org.jspecify.annotations.NullMarked;
