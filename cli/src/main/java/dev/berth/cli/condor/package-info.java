/** HTCondor's commands. */
@NullMarked
package dev.berth.cli.condor;

import org.jspecify.annotations.NullMarked;
