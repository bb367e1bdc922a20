package dev.berth.kubernetes;

import dev.berth.controller.Desk;

/** What the workers of one bridge share. */
record Parts(
        Desk desk, Mirror mirror, Api api, Owners owners, Inventory inventory, Starter starter) {}
