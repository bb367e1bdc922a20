/** The small notations that every format shares: sizes, times, host lists, shell words. */
@Internal
@NullMarked
package dev.berth.formats.text;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
