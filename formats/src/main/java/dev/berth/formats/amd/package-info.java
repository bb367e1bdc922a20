/** What rocm-smi and amd-smi print. */
@NullMarked
package dev.berth.formats.amd;

import org.jspecify.annotations.NullMarked;
