/** Tells users of committed events, by webhook and mail, off the scheduler's thread. */
@NullMarked
package dev.berth.controller.notify;

import org.jspecify.annotations.NullMarked;
