/** The commands that find and book time: {@code when} and {@code lease}. */
@Internal
@NullMarked
package dev.berth.cli.lease;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
