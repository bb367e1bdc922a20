/** Devices, and the claims that ask for them, in Berth's terms. */
@NullMarked
package dev.berth.kubernetes.claims;

import org.jspecify.annotations.NullMarked;
