/** Container images, and the runtime that enters them. */
@NullMarked
package dev.berth.formats.container;

import org.jspecify.annotations.NullMarked;
