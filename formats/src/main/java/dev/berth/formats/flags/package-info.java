/** Command-line flags, read with the habits of getopt_long. */
@NullMarked
package dev.berth.formats.flags;

import org.jspecify.annotations.NullMarked;
