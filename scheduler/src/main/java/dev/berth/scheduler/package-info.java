/**
 * The state machine: a command and the time go in, events and a reply come out. Free of I/O, clocks
 * and threads.
 */
@Internal
@NullMarked
package dev.berth.scheduler;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
