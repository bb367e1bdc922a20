/** The daemon's wiring, and its start and stop. */
@Internal
@NullMarked
package dev.berth.cli.daemon;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
