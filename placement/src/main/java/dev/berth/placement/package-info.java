/** Chooses cores, memory and devices together. Free of I/O, clocks and threads. */
@NullMarked
package dev.berth.placement;

import org.jspecify.annotations.NullMarked;
