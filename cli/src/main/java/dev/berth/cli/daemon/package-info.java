/** The daemon's wiring, and its start and stop. */
@NullMarked
package dev.berth.cli.daemon;

import org.jspecify.annotations.NullMarked;
