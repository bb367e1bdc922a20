/** Recorded workloads, for the simulator. */
@NullMarked
package dev.berth.formats.traces;

import org.jspecify.annotations.NullMarked;
