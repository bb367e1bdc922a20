/** An HTCondor pool's own files: discovered GPUs, slots' ads and the settings that make slots. */
@Internal
@NullMarked
package dev.berth.formats.condor.config;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
