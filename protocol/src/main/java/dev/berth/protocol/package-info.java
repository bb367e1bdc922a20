/**
 * Maps the model to the messages that are sent and stored, and back. Decoding a message that makes
 * no sound model throws {@link java.lang.IllegalArgumentException}.
 */
@NullMarked
package dev.berth.protocol;

import org.jspecify.annotations.NullMarked;
