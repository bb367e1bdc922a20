/** The placer's answers in words, as JSON, and as a drawing of the host. */
@NullMarked
package dev.berth.formats.answer;

import org.jspecify.annotations.NullMarked;
