/** What the placer says about a request. All of it is data: the caller does the wording. */
@NullMarked
package dev.berth.placement.answer;

import org.jspecify.annotations.NullMarked;
