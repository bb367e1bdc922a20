/** Slurm's words, translated to Berth's models and back. */
@NullMarked
package dev.berth.formats.slurm;

import org.jspecify.annotations.NullMarked;
