/** The kernel and the C programs, as Java sees them. */
@NullMarked
package dev.berth.agent.system;

import org.jspecify.annotations.NullMarked;
