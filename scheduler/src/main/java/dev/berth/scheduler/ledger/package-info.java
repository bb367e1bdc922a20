/** Who holds what, and the one way to work out what is free. */
@NullMarked
package dev.berth.scheduler.ledger;

import org.jspecify.annotations.NullMarked;
