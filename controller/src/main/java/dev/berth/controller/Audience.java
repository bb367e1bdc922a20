package dev.berth.controller;

/**
 * Whom an instance serves.
 *
 * @param ownerUid the user that its daemon runs as
 * @param multiUser whether it serves everyone, or that user alone
 */
public record Audience(long ownerUid, boolean multiUser) {}
