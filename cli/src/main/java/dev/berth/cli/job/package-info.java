/** Commands that start, follow and end jobs. */
@NullMarked
package dev.berth.cli.job;

import org.jspecify.annotations.NullMarked;
