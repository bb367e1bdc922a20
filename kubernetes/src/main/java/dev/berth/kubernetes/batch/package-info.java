/** A batch job's pods: what they are made of, what they print, and how they end. */
@Internal
@NullMarked
package dev.berth.kubernetes.batch;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
