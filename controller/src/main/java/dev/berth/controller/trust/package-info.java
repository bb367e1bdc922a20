/** The cluster's certificate authority, and its record of who belongs. */
@Internal
@NullMarked
package dev.berth.controller.trust;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
