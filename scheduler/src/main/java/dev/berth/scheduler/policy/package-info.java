/** Projects, qualities of service, and what has been used. */
@Internal
@NullMarked
package dev.berth.scheduler.policy;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
