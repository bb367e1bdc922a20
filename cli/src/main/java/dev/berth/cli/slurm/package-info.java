/** Slurm's commands. */
@Internal
@NullMarked
package dev.berth.cli.slurm;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
