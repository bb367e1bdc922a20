/** The FABRIC testbed's descriptions of its workers, and the fablib calls that ask for them. */
@Internal
@NullMarked
package dev.berth.formats.fabric;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
