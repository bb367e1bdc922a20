/** The cluster's certificate authority, and its record of who belongs. */
@NullMarked
package dev.berth.controller.trust;

import org.jspecify.annotations.NullMarked;
