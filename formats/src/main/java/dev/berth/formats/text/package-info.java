/** The small notations that every format shares: sizes, times, host lists, shell words. */
@NullMarked
package dev.berth.formats.text;

import org.jspecify.annotations.NullMarked;
