/** JMH benchmarks. The script bench/placement runs them. */
@Internal
@NullMarked
package dev.berth.bench;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
