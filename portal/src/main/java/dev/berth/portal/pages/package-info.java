/** The pages. Each is a section of routes, and a model for its template in src/main/jte. */
@Internal
@NullMarked
package dev.berth.portal.pages;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
