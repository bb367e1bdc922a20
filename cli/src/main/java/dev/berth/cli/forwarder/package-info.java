/** The Java end of the forwarder. */
@Internal
@NullMarked
package dev.berth.cli.forwarder;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
