/** The durable state: current rows and history. */
@NullMarked
package dev.berth.controller.store;

import org.jspecify.annotations.NullMarked;
