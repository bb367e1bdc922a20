/** Runs steps on hosts as the controller orders, and reports how they end. */
@Internal
@NullMarked
package dev.berth.agent;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
