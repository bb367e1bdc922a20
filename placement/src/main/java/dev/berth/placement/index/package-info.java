/**
 * Hosts reduced to counts and sorted into classes, kept current by views and read by the search.
 * Internal: it may change in any release.
 */
@NullMarked
package dev.berth.placement.index;

import org.jspecify.annotations.NullMarked;
