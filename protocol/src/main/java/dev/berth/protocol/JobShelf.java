package dev.berth.protocol;

import dev.berth.protocol.wire.BrowseJobsCall;
import dev.berth.protocol.wire.BrowseJobsResult;
import dev.berth.protocol.wire.StageCode;
import dev.berth.scheduler.job.Job;

import java.time.Duration;
import java.util.Map;

/**
 * One page of the jobs at one stage, in the order that a person would look through them.
 *
 * @param total how many match, on all pages
 * @param places in the whole queue, from 1, of the listed jobs that compete for the cluster's own
 *     hardware
 */
public record JobShelf(JobListing listing, int total, Map<Long, Integer> places) {
    public static final int MAX_JOBS = 1000;

    /** How far back ended jobs are listed, unless an array is named. */
    public static final Duration RECENT = Duration.ofDays(7);

    private static final EnumWire<Stage, StageCode> STAGES =
            new EnumWire<>(Stage.class, StageCode.class);

    public enum Stage {
        /** By priority; then, by id, those in leases and those that something holds back. */
        WAITING,
        /** The latest to start first. */
        RUNNING,
        /** The latest to end first. */
        ENDED
    }

    /**
     * An empty text, or an array of 0, does not narrow the list. Case does not matter in {@code
     * namePart}.
     */
    public record Query(
            Stage stage, String user, String namePart, long array, int offset, int limit) {
        public Query {
            if (offset < 0 || limit < 0) {
                throw new IllegalArgumentException("a page's offset and limit cannot be negative");
            }
        }

        /** Whatever its stage. */
        public boolean matches(Job job) {
            if ((array != 0 && (job.part().isEmpty() || job.family() != array))
                    || (!user.isEmpty() && !user.equals(job.user().name()))) {
                return false;
            }
            String name = job.spec().name();
            for (int at = 0; at + namePart.length() <= name.length(); at++) {
                if (name.regionMatches(true, at, namePart, 0, namePart.length())) {
                    return true;
                }
            }
            return false;
        }

        BrowseJobsCall encode() {
            return BrowseJobsCall.newBuilder()
                    .setStage(STAGES.encode(stage))
                    .setUser(user)
                    .setNamePart(namePart)
                    .setArray(array)
                    .setOffset(offset)
                    .setLimit(limit)
                    .build();
        }

        public static Query decode(BrowseJobsCall call) {
            return new Query(
                    STAGES.decode(call.getStage()),
                    call.getUser(),
                    call.getNamePart(),
                    call.getArray(),
                    call.getOffset(),
                    call.getLimit());
        }
    }

    public JobShelf {
        places = Map.copyOf(places);
    }

    public BrowseJobsResult encode() {
        return BrowseJobsResult.newBuilder()
                .setListing(QueryWire.encode(listing))
                .setTotal(total)
                .putAllPlaces(places)
                .build();
    }

    static JobShelf decode(BrowseJobsResult result) {
        return new JobShelf(
                QueryWire.decode(result.getListing()), result.getTotal(), result.getPlacesMap());
    }
}
