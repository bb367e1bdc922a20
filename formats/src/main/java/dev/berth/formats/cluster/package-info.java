/** The cluster file, and the merging of all the files that describe a cluster. */
@Internal
@NullMarked
package dev.berth.formats.cluster;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
