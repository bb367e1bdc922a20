/** What scripts/package makes in Java: man pages, shell completion and third-party notices. */
@Internal
@NullMarked
package dev.berth.cli.packaging;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
