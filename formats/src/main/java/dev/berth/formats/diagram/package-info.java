/** A host's wiring, and who holds what, as SVG. */
@NullMarked
package dev.berth.formats.diagram;

import org.jspecify.annotations.NullMarked;
