/** Turns the commands' own help into man pages and shell completion, for the packages. */
@NullMarked
package dev.berth.cli.manual;

import org.jspecify.annotations.NullMarked;
