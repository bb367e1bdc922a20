package dev.berth.kubernetes;

import dev.berth.controller.Desk;

/** What the workers of one bridge share. */
record Parts(
        Desk desk,
        Mirror mirror,
        Writes writes,
        Owners owners,
        NodeBook nodeBook,
        Starter starter) {}
