/** Jobs and their steps, as immutable values. */
@NullMarked
package dev.berth.scheduler.job;

import org.jspecify.annotations.NullMarked;
