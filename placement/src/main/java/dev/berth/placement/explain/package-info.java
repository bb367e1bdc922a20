/**
 * Finds out why a request does not fit, by putting variations of it through the search. Internal:
 * it may change in any release.
 */
@NullMarked
package dev.berth.placement.explain;

import org.jspecify.annotations.NullMarked;
