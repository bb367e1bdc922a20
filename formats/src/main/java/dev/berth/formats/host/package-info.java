/** What every view of a host shares: how it is wired, and who holds it. */
@Internal
@NullMarked
package dev.berth.formats.host;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
