package dev.berth.scheduler;

import dev.berth.scheduler.policy.Account;

/** Changes projects and qualities of service. What already runs or is booked is left as it is. */
final class PolicyManager {
    private PolicyManager() {}

    /** All of the changes or none. */
    static Reply apply(Change change, Input.SetPolicy input) {
        Policy policy = change.state().policy();
        for (String name : input.removedProjects()) {
            if (!policy.projects().containsKey(name)) {
                return new Reply.Refused(Refusal.PROJECT, "there is no project " + name);
            }
            if (change.state().jobs().stream()
                            .map(Account::of)
                            .anyMatch(account -> account.project().equals(name))
                    || change.state().leases().stream()
                            .anyMatch(lease -> lease.spec().project().equals(name))) {
                return new Reply.Refused(
                        Refusal.PROJECT,
                        "project " + name + " still has jobs or leases; end them first");
            }
        }
        for (String name : input.removedQualities()) {
            if (!policy.qualities().containsKey(name)) {
                return new Reply.Refused(Refusal.QUALITY, "there is no QOS " + name);
            }
        }
        input.removedProjects().forEach(name -> change.save(new Event.ProjectRemoved(name)));
        input.removedQualities().forEach(name -> change.save(new Event.QualityRemoved(name)));
        input.projects().forEach(project -> change.save(new Event.ProjectSet(project)));
        input.qualities().forEach(quality -> change.save(new Event.QualitySet(quality)));
        change.unblock();
        return new Reply.Done();
    }
}
