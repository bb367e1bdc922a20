/** Recorded workloads, for the simulator. */
@Internal
@NullMarked
package dev.berth.formats.traces;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
