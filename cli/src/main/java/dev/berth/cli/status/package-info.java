/** Berth's own reports on jobs and hosts. */
@NullMarked
package dev.berth.cli.status;

import org.jspecify.annotations.NullMarked;
