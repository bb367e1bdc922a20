/** The machine's accounts, and what keeps one user from crowding out the others. */
@Internal
@NullMarked
package dev.berth.controller.users;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
