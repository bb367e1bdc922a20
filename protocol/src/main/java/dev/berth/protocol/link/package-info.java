/**
 * A daemon's way to the leading controller: its credentials, TLS, and the search for the leader.
 */
@Internal
@NullMarked
package dev.berth.protocol.link;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
