/** Lets users log in to the hosts on which they hold something. */
@Internal
@NullMarked
package dev.berth.cli.login;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
