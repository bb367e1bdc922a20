/** What a command is, and all that it may know of whoever called it. */
@Internal
@NullMarked
package dev.berth.cli.command;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
