/** Hosts and cards as HTCondor describes them. */
@Internal
@NullMarked
package dev.berth.formats.condor;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
