/** Who holds what, and the one way to work out what is free. */
@Internal
@NullMarked
package dev.berth.scheduler.ledger;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
