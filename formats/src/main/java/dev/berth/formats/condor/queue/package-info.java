/** Jobs as HTCondor shows them: their ads, the tables of its queue, and the user log. */
@Internal
@NullMarked
package dev.berth.formats.condor.queue;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
