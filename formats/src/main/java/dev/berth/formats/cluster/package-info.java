/** The cluster file, and the merging of all the files that describe a cluster. */
@NullMarked
package dev.berth.formats.cluster;

import org.jspecify.annotations.NullMarked;
