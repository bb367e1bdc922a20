/** The entry point of every Berth JVM, and the table of commands. */
@NullMarked
package dev.berth.cli;

import org.jspecify.annotations.NullMarked;
