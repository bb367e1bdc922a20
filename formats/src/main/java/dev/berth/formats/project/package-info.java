/** Projects and qualities of service as people write them, and the GPUs that accounting counts. */
@Internal
@NullMarked
package dev.berth.formats.project;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
