/** Leases as they are asked for and booked. */
@NullMarked
package dev.berth.scheduler.lease;

import org.jspecify.annotations.NullMarked;
