/** Runs steps on hosts as the controller orders, and reports how they end. */
@NullMarked
package dev.berth.agent;

import org.jspecify.annotations.NullMarked;
