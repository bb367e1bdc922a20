package dev.berth.cli.condor;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.queue.ProcId;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The jobs that one word of a command line names. */
sealed interface JobChoice {
    Pattern ID = Pattern.compile("(\\d{1,18})(?:\\.(\\d{1,9})?)?");

    record Cluster(long id) implements JobChoice {}

    record One(ProcId id) implements JobChoice {}

    record Owner(String name) implements JobChoice {}

    static JobChoice parse(String word) {
        Matcher id = ID.matcher(word);
        if (id.matches()) {
            long cluster = Long.parseLong(id.group(1));
            return id.group(2) == null
                    ? new Cluster(cluster)
                    : new One(new ProcId(cluster, Integer.parseInt(id.group(2))));
        }
        if (word.matches("[\\d._]*")) {
            throw new BadInputException(
                    Texts.quote(word)
                            + " is not a job id; write a cluster as 12 and one job as 12.3");
        }
        return new Owner(word);
    }

    /** The procs of the record that it names. */
    default Indices in(Job job) {
        Indices all = ProcId.procs(job);
        return switch (this) {
            case Cluster(long id) -> job.family() == id ? all : Indices.NONE;
            case One(ProcId id) ->
                    job.family() == id.cluster() && all.contains(id.proc())
                            ? Indices.of(id.proc())
                            : Indices.NONE;
            case Owner(String name) -> job.user().name().equals(name) ? all : Indices.NONE;
        };
    }

    /** Asks for no more than it must to find what any of the choices names; with none, for all. */
    static JobQuery query(List<JobChoice> choices, Optional<Instant> endedSince) {
        Set<Long> ids = new HashSet<>();
        Set<String> owners = new HashSet<>();
        for (JobChoice choice : choices) {
            switch (choice) {
                case Cluster(long id) -> ids.add(id);
                case One(ProcId id) -> ids.add(id.cluster());
                case Owner(String name) -> owners.add(name);
            }
        }
        return new JobQuery(
                owners.isEmpty() ? ids : Set.of(),
                ids.isEmpty() ? owners : Set.of(),
                Set.of(),
                endedSince,
                false);
    }
}
