/** YAML and JSON as trees that remember their lines, read within limits. */
@Internal
@NullMarked
package dev.berth.formats.tree;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
