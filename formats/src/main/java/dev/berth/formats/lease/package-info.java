/** Leases as people ask for them, in flags or a file, and as they are shown. */
@Internal
@NullMarked
package dev.berth.formats.lease;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
