/**
 * Slurm's description of a cluster: slurm.conf, gres.conf, topology.conf and what scontrol shows.
 * Each declaration keeps its line, so that a fault can be named and the line corrected.
 */
@Internal
@NullMarked
package dev.berth.formats.slurm.config;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
