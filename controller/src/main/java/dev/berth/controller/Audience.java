package dev.berth.controller;

import dev.berth.controller.users.Accounts;

/**
 * Whom an instance serves.
 *
 * @param ownerUid the user that its daemon runs as
 * @param multiUser whether it serves everyone, or that user alone
 * @param accounts those of the controller's machine
 */
public record Audience(long ownerUid, boolean multiUser, Accounts accounts) {
    public Audience(long ownerUid, boolean multiUser) {
        this(ownerUid, multiUser, Accounts.NONE);
    }
}
