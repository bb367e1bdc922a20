package dev.berth.kubernetes.claims;

import dev.berth.placement.hardware.Device;

/** One of a node's devices, under both of its names. */
public record Offer(DeviceId id, Device device) {}
