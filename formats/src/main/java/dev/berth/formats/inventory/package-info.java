/**
 * What other programs' files say about hosts. Each {@link dev.berth.formats.inventory.Importer}
 * writes down what its file says as sketches, and the sketches of one host are then merged.
 */
@Internal
@NullMarked
package dev.berth.formats.inventory;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
