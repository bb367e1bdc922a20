/** What a job asks for, in no workload manager's words. Sizes are in MiB. */
@NullMarked
package dev.berth.placement.request;

import org.jspecify.annotations.NullMarked;
