package dev.berth.placement.search;

import java.util.ArrayList;
import java.util.List;

/**
 * Slots booked in zones: a small transport problem, built up and undone by the searches.
 *
 * <p>A <i>claim</i> may be served from any of its zones. Slots first go where they do the least
 * harm. When a claim's zones are full, earlier claims are moved within their own zones, so a claim
 * fails only if no arrangement serves them all.
 */
final class Booking {
    private static final class Claim {
        final long zones;
        final int owner;
        final int[] slots;
        int total;

        Claim(long zones, int owner, int zoneCount) {
            this.zones = zones;
            this.owner = owner;
            slots = new int[zoneCount];
        }
    }

    private final HostProblem problem;
    private final int[] room;
    private final List<Claim> claims = new ArrayList<>();

    // What the GPUs that stay idle would like: a core each, and little competition for the rest.
    private final int[] kept;
    private final double[] idleGpus;

    Booking(HostProblem problem, long chosenGpus) {
        this.problem = problem;
        room = problem.room.clone();
        kept = new int[room.length];
        idleGpus = new double[room.length];
        for (long idle = problem.free.wholeGpus() & ~chosenGpus; idle != 0; idle &= idle - 1) {
            long local = problem.topology.gpuZones(Bits.lowest(idle));
            int roomiest = -1;
            for (long rest = local; rest != 0; rest &= rest - 1) {
                int zone = Bits.lowest(rest);
                idleGpus[zone] += 1.0 / Long.bitCount(local);
                roomiest =
                        roomiest < 0 || room[zone] - kept[zone] > room[roomiest] - kept[roomiest]
                                ? zone
                                : roomiest;
            }
            if (roomiest >= 0) {
                kept[roomiest] += problem.slotsPerCore[roomiest];
            }
        }
    }

    /** Starts a claim, which {@link #offer} and {@link #complete} then add to. */
    void open(long zones, int owner) {
        claims.add(new Claim(zones, owner, room.length));
    }

    /** Opens a claim and completes it. On failure the caller must still {@link #undo}. */
    boolean claim(long zones, int owner, int slots) {
        open(zones, owner);
        return complete(slots, 1);
    }

    /**
     * Gives the newest claim up to so many free slots from some of its zones, in multiples of a
     * grain where it can. Returns how many it got.
     */
    int offer(long zones, int slots, int grain) {
        Claim claim = claims.getLast();
        int left = slots;
        for (int pass = 0; pass < 3 && left > 0; pass++) {
            int step = pass < 2 ? Math.min(grain, left) : 1;
            for (int zone = gentlest(zones & claim.zones, left, step, pass == 0);
                    zone >= 0;
                    zone = gentlest(zones & claim.zones, left, step, pass == 0)) {
                int taken = Math.min(left, available(zone, step, pass == 0));
                move(claim, zone, taken);
                left -= taken;
            }
        }
        return slots - left;
    }

    private int available(int zone, int step, boolean sparing) {
        return Math.max(0, room[zone] - (sparing ? kept[zone] : 0)) / step * step;
    }

    /** The zone to take from next, or -1. */
    private int gentlest(long zones, int wanted, int step, boolean sparing) {
        int best = -1;
        double bestCost = Double.MAX_VALUE;
        for (long rest = wanted > 0 ? zones : 0; rest != 0; rest &= rest - 1) {
            int zone = Bits.lowest(rest);
            int available = available(zone, step, sparing);
            if (available > 0) {
                double pressure = idleGpus[zone] / (1 + room[zone] - Math.min(wanted, available));
                // In order: finish a core, spare idle GPUs, stay on a socket, stay in a zone.
                double cost =
                        (room[zone] % problem.slotsPerCore[zone] == 0 ? 16 : 0)
                                + (idleGpus[zone] > 0 ? 8 : 0)
                                + (usedIn(
                                                        problem.topology.socketZones(
                                                                problem.topology
                                                                        .zone(zone)
                                                                        .socket()))
                                                == 0
                                        ? 4
                                        : 0)
                                + (available < wanted ? 2 : 0)
                                + pressure / (1 + pressure)
                                + Math.abs(available - wanted) * 1e-9;
                if (cost < bestCost) {
                    best = zone;
                    bestCost = cost;
                }
            }
        }
        return best;
    }

    /** Gives the newest claim so many more slots, moving others if it must. */
    boolean complete(int slots, int grain) {
        Claim claim = claims.getLast();
        int left = slots - offer(claim.zones, slots, grain);
        while (left > 0) {
            int freed = reroute(claim, left, new long[] {claim.zones}, claim.zones);
            if (freed == 0) {
                return false;
            }
            left -= freed;
        }
        return true;
    }

    /** Gives a claim up to so many slots in some zones, along one chain of moves. */
    private int reroute(Claim claim, int wanted, long[] visited, long zones) {
        for (long rest = zones; rest != 0; rest &= rest - 1) {
            int zone = Bits.lowest(rest);
            for (int i = 0; i < claims.size() && room[zone] == 0; i++) {
                Claim other = claims.get(i);
                long elsewhere = other.zones & ~visited[0];
                if (other.slots[zone] > 0 && elsewhere != 0) {
                    visited[0] |= elsewhere;
                    move(
                            other,
                            zone,
                            -reroute(
                                    other,
                                    Math.min(wanted, other.slots[zone]),
                                    visited,
                                    elsewhere));
                }
            }
            if (room[zone] > 0) {
                int taken = Math.min(wanted, room[zone]);
                move(claim, zone, taken);
                return taken;
            }
        }
        return 0;
    }

    private void move(Claim claim, int zone, int slots) {
        claim.slots[zone] += slots;
        claim.total += slots;
        room[zone] -= slots;
    }

    /** A point to {@link #undo} to. */
    int mark() {
        return claims.size();
    }

    void undo(int mark) {
        while (claims.size() > mark) {
            Claim claim = claims.removeLast();
            for (int zone = 0; zone < room.length; zone++) {
                room[zone] += claim.slots[zone];
            }
        }
    }

    int usedIn(long zones) {
        int used = 0;
        for (long rest = zones; rest != 0; rest &= rest - 1) {
            used += problem.room[Bits.lowest(rest)] - room[Bits.lowest(rest)];
        }
        return used;
    }

    /** How many slots the claims since a mark hold in some zones. */
    int heldSince(int mark, long zones) {
        int held = 0;
        for (int i = mark; i < claims.size(); i++) {
            for (long rest = zones; rest != 0; rest &= rest - 1) {
                held += claims.get(i).slots[Bits.lowest(rest)];
            }
        }
        return held;
    }

    /** Slots by owner and zone. */
    int[][] slotsByOwner(int owners) {
        int[][] slots = new int[owners][room.length];
        for (Claim claim : claims) {
            for (int zone = 0; zone < room.length; zone++) {
                slots[claim.owner][zone] += claim.slots[zone];
            }
        }
        return slots;
    }

    /**
     * A hash, blind to order, of the claims that could get in the way of new ones in some zones.
     */
    long fingerprint(long zones) {
        long entangled = zones;
        for (long before = 0; before != entangled; ) {
            before = entangled;
            for (Claim claim : claims) {
                entangled |= (claim.zones & entangled) != 0 ? claim.zones : 0;
            }
        }
        long hash = 0;
        for (Claim claim : claims) {
            hash += (claim.zones & entangled) != 0 ? mix(claim.zones) * claim.total : 0;
        }
        return hash;
    }

    static long mix(long value) {
        long mixed = (value ^ (value >>> 31) ^ 0x5851F42D4C957F2DL) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 32);
    }

    /**
     * Offers the newest claim slots beside each group of GPUs until the claims since a mark hold
     * the group's quota of a total. Returns how many of the wanted slots are still missing.
     */
    int spread(Localities localities, int mark, int total, int wanted, int grain) {
        int left = wanted;
        for (int group = 0; group < localities.size() && localities.size() > 1; group++) {
            long zones = localities.zones(group);
            int lacking =
                    Math.max(1, localities.quota(group, total, problem)) - heldSince(mark, zones);
            left -= offer(zones, Math.clamp(lacking, 0, left), grain);
        }
        return left;
    }
}
