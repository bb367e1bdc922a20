/** The FABRIC testbed's descriptions of its workers, and the fablib calls that ask for them. */
@NullMarked
package dev.berth.formats.fabric;

import org.jspecify.annotations.NullMarked;
