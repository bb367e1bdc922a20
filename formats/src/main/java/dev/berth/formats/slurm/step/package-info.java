/** What srun reads and says: its own flags and input variables, and its words for steps. */
@NullMarked
package dev.berth.formats.slurm.step;

import org.jspecify.annotations.NullMarked;
