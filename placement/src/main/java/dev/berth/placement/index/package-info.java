/**
 * Hosts reduced to counts and sorted into classes, kept current by views and read by the search.
 */
@Internal
@NullMarked
package dev.berth.placement.index;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
