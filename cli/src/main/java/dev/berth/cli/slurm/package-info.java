/** The commands that go by Slurm's names. */
@NullMarked
package dev.berth.cli.slurm;

import org.jspecify.annotations.NullMarked;
