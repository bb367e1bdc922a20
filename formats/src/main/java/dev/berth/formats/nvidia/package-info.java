/** NVIDIA's words for GPUs. */
@Internal
@NullMarked
package dev.berth.formats.nvidia;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
