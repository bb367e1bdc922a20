/** The durable state: current rows and history. */
@Internal
@NullMarked
package dev.berth.controller.store;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
