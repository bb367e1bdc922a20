/** Adds committed events to the files that jobs name, off the scheduler's thread. */
@NullMarked
package dev.berth.controller.eventlog;

import org.jspecify.annotations.NullMarked;
