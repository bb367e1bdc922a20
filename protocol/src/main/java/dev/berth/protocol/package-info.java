/**
 * Maps the model to the messages that are sent and stored, and back. Decoding a message that makes
 * no sound model throws {@link java.lang.IllegalArgumentException}.
 */
@Internal
@NullMarked
package dev.berth.protocol;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
