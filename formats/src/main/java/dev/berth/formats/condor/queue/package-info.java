/** Jobs as HTCondor shows them: their ads, the tables of its queue, and the user log. */
@NullMarked
package dev.berth.formats.condor.queue;

import org.jspecify.annotations.NullMarked;
