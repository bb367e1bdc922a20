/** Tells users of committed events, by webhook and mail, off the scheduler's thread. */
@Internal
@NullMarked
package dev.berth.controller.notify;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
