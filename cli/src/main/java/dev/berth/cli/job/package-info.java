/** Commands that start, follow and end jobs. */
@Internal
@NullMarked
package dev.berth.cli.job;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
