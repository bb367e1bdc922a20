/** Adds committed events to the files that jobs name, off the scheduler's thread. */
@Internal
@NullMarked
package dev.berth.controller.eventlog;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
