/** What a machine is made of and how it is wired. Sizes are in MiB. */
@NullMarked
package dev.berth.placement.hardware;

import org.jspecify.annotations.NullMarked;
