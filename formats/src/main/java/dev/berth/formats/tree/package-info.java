/** YAML and JSON as trees that remember their lines, read within limits. */
@NullMarked
package dev.berth.formats.tree;

import org.jspecify.annotations.NullMarked;
