/** Slurm's words, translated to Berth's models and back. */
@Internal
@NullMarked
package dev.berth.formats.slurm;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
