/** Dry runs and the inventory, on a live instance or on files. */
@NullMarked
package dev.berth.cli.place;

import org.jspecify.annotations.NullMarked;
