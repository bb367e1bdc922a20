/** The pages. Each is a section of routes, and a model for its template in src/main/jte. */
@NullMarked
package dev.berth.portal.pages;

import org.jspecify.annotations.NullMarked;
