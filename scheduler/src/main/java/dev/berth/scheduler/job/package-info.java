/** Jobs and their steps, as immutable values. */
@Internal
@NullMarked
package dev.berth.scheduler.job;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
