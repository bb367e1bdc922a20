/** The REST API, metrics and the health route. */
@NullMarked
package dev.berth.portal.api;

import org.jspecify.annotations.NullMarked;
