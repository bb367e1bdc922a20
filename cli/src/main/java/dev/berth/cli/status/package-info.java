/** Berth's own reports on jobs and hosts. */
@Internal
@NullMarked
package dev.berth.cli.status;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
