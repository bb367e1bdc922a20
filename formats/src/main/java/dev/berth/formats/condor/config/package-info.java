/** An HTCondor pool's own files: discovered GPUs, slots' ads and the settings that make slots. */
@NullMarked
package dev.berth.formats.condor.config;

import org.jspecify.annotations.NullMarked;
