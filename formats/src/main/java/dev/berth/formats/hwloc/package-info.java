/** The XML that hwloc's lstopo writes, in versions 1, 2 and 3. */
@NullMarked
package dev.berth.formats.hwloc;

import org.jspecify.annotations.NullMarked;
