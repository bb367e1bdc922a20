/** The exact search. {@link dev.berth.placement.search.Engine} is the way in. */
@Internal
@NullMarked
package dev.berth.placement.search;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
