/** The commands that find and book time: {@code when} and {@code lease}. */
@NullMarked
package dev.berth.cli.lease;

import org.jspecify.annotations.NullMarked;
