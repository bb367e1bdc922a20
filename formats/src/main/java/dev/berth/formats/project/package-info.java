/** Projects and qualities of service as people write them, and the GPUs that accounting counts. */
@NullMarked
package dev.berth.formats.project;

import org.jspecify.annotations.NullMarked;
