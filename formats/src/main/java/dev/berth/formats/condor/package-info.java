/** Hosts and cards as HTCondor describes them. */
@NullMarked
package dev.berth.formats.condor;

import org.jspecify.annotations.NullMarked;
