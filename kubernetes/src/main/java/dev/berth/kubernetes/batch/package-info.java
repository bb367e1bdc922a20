/** A batch job's pods: what they are made of, what they print, and how they end. */
@NullMarked
package dev.berth.kubernetes.batch;

import org.jspecify.annotations.NullMarked;
