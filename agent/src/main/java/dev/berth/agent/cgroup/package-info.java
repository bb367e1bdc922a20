/** Holds jobs to the CPUs, memory and devices that they booked, with cgroup v2 or v1. */
@Internal
@NullMarked
package dev.berth.agent.cgroup;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
