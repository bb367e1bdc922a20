/**
 * The exact search. {@link dev.berth.placement.search.Engine} is the way in. Internal: it may
 * change in any release.
 */
@NullMarked
package dev.berth.placement.search;

import org.jspecify.annotations.NullMarked;
