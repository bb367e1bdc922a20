/** The Java end of the forwarder. */
@NullMarked
package dev.berth.cli.forwarder;

import org.jspecify.annotations.NullMarked;
