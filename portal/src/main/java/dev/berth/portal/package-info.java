/** The web server of a daemon: who may call it, and how it is wired. */
@Internal
@NullMarked
package dev.berth.portal;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
