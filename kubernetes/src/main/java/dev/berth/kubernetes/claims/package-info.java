/** Devices, and the claims that ask for them, in Berth's terms. */
@Internal
@NullMarked
package dev.berth.kubernetes.claims;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
