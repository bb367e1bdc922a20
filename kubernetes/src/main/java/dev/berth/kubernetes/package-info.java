/** Makes a Kubernetes cluster part of Berth: Berth decides, and Kubernetes runs. */
@NullMarked
package dev.berth.kubernetes;

import org.jspecify.annotations.NullMarked;
