/** Compares what is declared of a cluster with what is detected, and says what to change. */
@NullMarked
package dev.berth.formats.doctor;

import org.jspecify.annotations.NullMarked;
