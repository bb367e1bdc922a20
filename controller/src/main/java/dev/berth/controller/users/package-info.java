/** The machine's accounts, and what keeps one user from crowding out the others. */
@NullMarked
package dev.berth.controller.users;

import org.jspecify.annotations.NullMarked;
