/** Runs the scheduler: decide, commit, act. */
@Internal
@NullMarked
package dev.berth.controller;

import dev.berth.placement.Internal;

import org.jspecify.annotations.NullMarked;
