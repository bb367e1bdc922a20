/** Makes a Kubernetes cluster part of Berth: Berth decides, and Kubernetes runs. */
@Internal
@NullMarked
package dev.berth.kubernetes;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
