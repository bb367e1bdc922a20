/** Lets users log in to the hosts on which they hold something. */
@NullMarked
package dev.berth.cli.login;

import org.jspecify.annotations.NullMarked;
