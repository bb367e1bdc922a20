/** What rocm-smi and amd-smi print. */
@Internal
@NullMarked
package dev.berth.formats.amd;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
