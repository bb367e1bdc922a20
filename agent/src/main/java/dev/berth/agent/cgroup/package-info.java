/** Holds jobs to the CPUs, memory and devices that they booked, with cgroup v2 or v1. */
@NullMarked
package dev.berth.agent.cgroup;

import org.jspecify.annotations.NullMarked;
