/** The server side of PMI-1 and PMI-2, by which the tasks of an MPI program find each other. */
@Internal
@NullMarked
package dev.berth.agent.pmi;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
