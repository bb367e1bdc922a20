/** HTCondor's ClassAd language: reading, evaluating and printing, each within limits. */
@NullMarked
package dev.berth.formats.condor.classad;

import org.jspecify.annotations.NullMarked;
