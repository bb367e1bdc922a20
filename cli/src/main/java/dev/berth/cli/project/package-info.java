/** The commands for projects, qualities of service and usage. */
@NullMarked
package dev.berth.cli.project;

import org.jspecify.annotations.NullMarked;
