/** Leases as they are asked for and booked. */
@Internal
@NullMarked
package dev.berth.scheduler.lease;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
