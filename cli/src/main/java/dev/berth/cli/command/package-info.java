/** What a command is, and all that it may know of whoever called it. */
@NullMarked
package dev.berth.cli.command;

import org.jspecify.annotations.NullMarked;
