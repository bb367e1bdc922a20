/** JMH benchmarks. The script bench/placement runs them. */
@NullMarked
package dev.berth.bench;

import org.jspecify.annotations.NullMarked;
