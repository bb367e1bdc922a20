/** HTCondor's ClassAd language: reading, evaluating and printing, each within limits. */
@Internal
@NullMarked
package dev.berth.formats.condor.classad;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
