/** A host's wiring, and who holds what, as SVG. */
@Internal
@NullMarked
package dev.berth.formats.diagram;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
