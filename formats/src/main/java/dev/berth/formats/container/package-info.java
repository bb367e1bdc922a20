/** Container images, and the runtime that enters them. */
@Internal
@NullMarked
package dev.berth.formats.container;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
