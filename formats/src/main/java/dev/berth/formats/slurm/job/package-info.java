/** A job as Slurm's users know it: its options, its script, its file names and its variables. */
@NullMarked
package dev.berth.formats.slurm.job;

import org.jspecify.annotations.NullMarked;
