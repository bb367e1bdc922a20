/** What every page and route shares: the visitor, errors and templates. */
@NullMarked
package dev.berth.portal.web;

import org.jspecify.annotations.NullMarked;
