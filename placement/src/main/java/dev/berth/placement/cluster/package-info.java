/** Hosts and the site's choices about them. Sizes are in MiB. */
@NullMarked
package dev.berth.placement.cluster;

import org.jspecify.annotations.NullMarked;
