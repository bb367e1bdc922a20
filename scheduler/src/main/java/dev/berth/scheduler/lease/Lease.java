package dev.berth.scheduler.lease;

import dev.berth.scheduler.job.User;

import java.time.Instant;
import java.util.Optional;

/**
 * Hardware booked for a time. Its name is its own until it ends.
 *
 * @param slot present once it is booked. When it ends, the slot is cut to the time that it really
 *     held
 * @param warned whether its holder has been told that it will soon end
 * @param idleSince for an active one, since when no job has run in it
 * @param note why it ended early; or, before its end, which of its hardware is out of service and
 *     could not be replaced
 */
public record Lease(
        long id,
        User owner,
        LeaseSpec spec,
        Instant created,
        Phase phase,
        Optional<Slot> slot,
        boolean warned,
        Optional<Instant> idleSince,
        String note) {
    /** Where a lease is in its life. */
    public enum Phase {
        WAITING,
        BOOKED,
        ACTIVE,
        /** It is over, and holds its hardware until the jobs in it have gone. */
        CLEARING,
        ENDED
    }

    public static Lease waiting(long id, User owner, LeaseSpec spec, Instant created) {
        return new Lease(
                id,
                owner,
                spec,
                created,
                Phase.WAITING,
                Optional.empty(),
                false,
                Optional.empty(),
                "");
    }

    public String name() {
        return spec.name();
    }

    public boolean admits(User user) {
        return user.uid() == owner.uid() || spec.users().contains(user.name());
    }

    public Lease in(Phase phase) {
        return new Lease(id, owner, spec, created, phase, slot, warned, idleSince, note);
    }

    public Lease with(Slot slot) {
        return new Lease(
                id, owner, spec, created, phase, Optional.of(slot), warned, idleSince, note);
    }

    public Lease with(LeaseSpec spec) {
        return new Lease(id, owner, spec, created, phase, slot, warned, idleSince, note);
    }

    public Lease withWarned(boolean warned) {
        return new Lease(id, owner, spec, created, phase, slot, warned, idleSince, note);
    }

    public Lease withIdleSince(Optional<Instant> idleSince) {
        return new Lease(id, owner, spec, created, phase, slot, warned, idleSince, note);
    }

    public Lease withNote(String note) {
        return new Lease(id, owner, spec, created, phase, slot, warned, idleSince, note);
    }
}
