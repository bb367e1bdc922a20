/** Leases as people ask for them, in flags or a file, and as they are shown. */
@NullMarked
package dev.berth.formats.lease;

import org.jspecify.annotations.NullMarked;
