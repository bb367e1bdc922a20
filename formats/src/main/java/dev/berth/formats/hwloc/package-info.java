/** The XML that hwloc's lstopo writes, in versions 1, 2 and 3. */
@Internal
@NullMarked
package dev.berth.formats.hwloc;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
