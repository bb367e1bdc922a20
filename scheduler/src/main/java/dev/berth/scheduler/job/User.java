package dev.berth.scheduler.job;

/** Someone the kernel has identified. */
public record User(long uid, long gid, String name) {}
