/** What every page and route shares: the visitor, errors and templates. */
@Internal
@NullMarked
package dev.berth.portal.web;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
