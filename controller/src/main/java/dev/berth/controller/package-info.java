/** Runs the scheduler: decide, commit, act. */
@NullMarked
package dev.berth.controller;

import org.jspecify.annotations.NullMarked;
