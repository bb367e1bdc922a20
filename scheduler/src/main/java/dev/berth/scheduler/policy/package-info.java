/** Projects, qualities of service, and what has been used. */
@NullMarked
package dev.berth.scheduler.policy;

import org.jspecify.annotations.NullMarked;
