/** The REST API, metrics and the health route. */
@Internal
@NullMarked
package dev.berth.portal.api;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
