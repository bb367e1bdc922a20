package dev.berth.placement.search;

import java.util.function.IntPredicate;

/**
 * Books the slots by which a unit reaches each of its GPUs. Where GPUs' zones overlap, one slot may
 * reach several, and every way to share is tried.
 */
final class Reach {
    private final Booking booking;
    private final Budget budget;
    private final long[] targets;
    private final long[] scopes;
    private final int owner;
    private final long[] blocks;
    private final IntPredicate then;

    private Reach(
            Booking booking,
            Budget budget,
            long[] targets,
            long[] scopes,
            int owner,
            int most,
            IntPredicate then) {
        this.booking = booking;
        this.budget = budget;
        this.targets = targets;
        this.scopes = scopes;
        this.owner = owner;
        this.blocks = new long[Math.clamp(most, 0, targets.length)];
        this.then = then;
    }

    /**
     * Tries each way until {@code then}, given the number of slots used, accepts one.
     *
     * @param targets sets of zones, each of which needs a slot
     * @param scopes each slot stays within one of these; the n-th scope's belong to {@code owner +
     *     n}
     * @param most how many slots may be used
     */
    static boolean anyWay(
            Booking booking,
            Budget budget,
            long[] targets,
            long[] scopes,
            int owner,
            int most,
            IntPredicate then) {
        return new Reach(booking, budget, targets, scopes, owner, most, then).assign(0, 0);
    }

    private boolean assign(int next, int used) {
        budget.step();
        if (next == targets.length) {
            return book(used);
        }
        for (int block = 0; block < used; block++) {
            long before = blocks[block];
            blocks[block] &= targets[next];
            if (blocks[block] != 0 && assign(next + 1, used)) {
                return true;
            }
            blocks[block] = before;
        }
        for (int scope = 0; scope < scopes.length && used < blocks.length; scope++) {
            blocks[used] = targets[next] & scopes[scope];
            if (blocks[used] != 0 && assign(next + 1, used + 1)) {
                return true;
            }
        }
        return false;
    }

    private boolean book(int used) {
        int mark = booking.mark();
        boolean booked = true;
        for (int block = 0; block < used && booked; block++) {
            int scope = 0;
            while ((scopes[scope] & blocks[block]) == 0) {
                scope++;
            }
            booked = booking.claim(blocks[block], owner + scope, 1);
        }
        if (booked && then.test(used)) {
            return true;
        }
        booking.undo(mark);
        return false;
    }
}
