/** Commands about the instance itself. */
@NullMarked
package dev.berth.cli.instance;

import org.jspecify.annotations.NullMarked;
