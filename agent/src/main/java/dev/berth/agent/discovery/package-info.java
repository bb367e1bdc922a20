/** Finds out what this machine has. {@link dev.berth.agent.discovery.Machine} is the way in. */
@Internal
@NullMarked
package dev.berth.agent.discovery;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
