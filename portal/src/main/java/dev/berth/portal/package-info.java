/** The web server of a daemon: who may call it, and how it is wired. */
@NullMarked
package dev.berth.portal;

import org.jspecify.annotations.NullMarked;
