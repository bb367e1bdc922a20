/** The commands for projects, qualities of service and usage. */
@Internal
@NullMarked
package dev.berth.cli.project;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
