/** Slurm's commands. */
@NullMarked
package dev.berth.cli.slurm;

import org.jspecify.annotations.NullMarked;
