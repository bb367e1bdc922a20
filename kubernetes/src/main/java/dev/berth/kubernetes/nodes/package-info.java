/** Nodes as hosts, and what pods ask of them. */
@NullMarked
package dev.berth.kubernetes.nodes;

import org.jspecify.annotations.NullMarked;
