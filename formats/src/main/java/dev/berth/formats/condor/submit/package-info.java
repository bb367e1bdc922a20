/** HTCondor's submit files: from their text to the jobs that they describe. */
@Internal
@NullMarked
package dev.berth.formats.condor.submit;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
