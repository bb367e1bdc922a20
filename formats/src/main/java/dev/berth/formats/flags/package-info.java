/** Command-line flags, read with the habits of getopt_long. */
@Internal
@NullMarked
package dev.berth.formats.flags;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
