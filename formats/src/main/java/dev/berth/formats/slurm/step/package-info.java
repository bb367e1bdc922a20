/** What srun reads and says: its own flags and input variables, and its words for steps. */
@Internal
@NullMarked
package dev.berth.formats.slurm.step;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
