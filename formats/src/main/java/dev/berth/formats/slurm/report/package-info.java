/**
 * What squeue, sinfo and sacct print. Each kind of row has one table of fields, from which a format
 * in any of the three notations makes a layout.
 */
@Internal
@NullMarked
package dev.berth.formats.slurm.report;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
