/** The placer's answers in words, as JSON, and as a drawing of the host. */
@Internal
@NullMarked
package dev.berth.formats.answer;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
