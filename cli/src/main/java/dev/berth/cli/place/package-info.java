/** Dry runs and the inventory, on a live instance or on files. */
@Internal
@NullMarked
package dev.berth.cli.place;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
