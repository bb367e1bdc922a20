/** The kernel and the C programs, as Java sees them. */
@Internal
@NullMarked
package dev.berth.agent.system;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
