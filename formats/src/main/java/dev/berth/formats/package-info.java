/** Outside formats, one package each. Nothing here opens a file or reads a clock. */
@Internal
@NullMarked
package dev.berth.formats;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
