/**
 * What other programs' files say about hosts. Each {@link dev.berth.formats.inventory.Importer}
 * writes down what its file says as sketches, and the sketches of one host are then merged.
 */
@NullMarked
package dev.berth.formats.inventory;

import org.jspecify.annotations.NullMarked;
