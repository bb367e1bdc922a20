/** The entry point of every Berth JVM, and the table of commands. */
@Internal
@NullMarked
package dev.berth.cli;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
