/** {@code berth simulate}: the replay of a workload through the scheduler, and its reports. */
@Internal
@NullMarked
package dev.berth.cli.simulate;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
