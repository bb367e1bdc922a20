/** NVIDIA's words for GPUs. */
@NullMarked
package dev.berth.formats.nvidia;

import org.jspecify.annotations.NullMarked;
