/** Compares what is declared of a cluster with what is detected, and says what to change. */
@Internal
@NullMarked
package dev.berth.formats.doctor;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
