/** HTCondor's submit files: from their text to the jobs that they describe. */
@NullMarked
package dev.berth.formats.condor.submit;

import org.jspecify.annotations.NullMarked;
