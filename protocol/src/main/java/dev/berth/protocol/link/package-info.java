/**
 * A daemon's way to the leading controller: its credentials, TLS, and the search for the leader.
 */
@NullMarked
package dev.berth.protocol.link;

import org.jspecify.annotations.NullMarked;
