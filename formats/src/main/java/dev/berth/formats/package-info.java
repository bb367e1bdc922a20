/** Outside formats, one package each. Nothing here opens a file or reads a clock. */
@NullMarked
package dev.berth.formats;

import org.jspecify.annotations.NullMarked;
