/** A job as Slurm's users know it: its options, its script, its file names and its variables. */
@Internal
@NullMarked
package dev.berth.formats.slurm.job;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
