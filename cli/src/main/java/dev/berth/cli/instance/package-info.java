/** Commands about the instance itself. */
@Internal
@NullMarked
package dev.berth.cli.instance;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
