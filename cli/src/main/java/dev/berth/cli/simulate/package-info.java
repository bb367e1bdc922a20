/** {@code berth simulate}: the replay of a workload through the scheduler, and its reports. */
@NullMarked
package dev.berth.cli.simulate;

import org.jspecify.annotations.NullMarked;
