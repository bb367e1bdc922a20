/** What every view of a host shares: how it is wired, and who holds it. */
@NullMarked
package dev.berth.formats.host;

import org.jspecify.annotations.NullMarked;
