/** Nodes as hosts, and what pods ask of them. */
@Internal
@NullMarked
package dev.berth.kubernetes.nodes;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
