/** Finds out why a request does not fit, by putting variations of it through the search. */
@Internal
@NullMarked
package dev.berth.placement.explain;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
