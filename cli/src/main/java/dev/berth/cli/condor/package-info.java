/** HTCondor's commands. */
@Internal
@NullMarked
package dev.berth.cli.condor;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
