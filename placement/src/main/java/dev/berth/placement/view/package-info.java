/** What is free on a cluster, and what a job holds. Everything here is immutable. */
@NullMarked
package dev.berth.placement.view;

import org.jspecify.annotations.NullMarked;
