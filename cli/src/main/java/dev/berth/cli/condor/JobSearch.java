package dev.berth.cli.condor;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;

import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.classad.ClassAd;
import dev.berth.formats.condor.queue.JobAds;
import dev.berth.formats.condor.queue.ProcId;
import dev.berth.formats.condor.queue.Procs;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Picks jobs from one listing by id, owner and constraint. */
final class JobSearch {
    /** Ads are printed all at once, where tables go a line at a time. */
    private static final int MAX_ADS = 50_000;

    private final JobAds ads;

    JobSearch(ControllerClient controller, Instant now) {
        ads = new JobAds(Suppliers.memoize(controller::cluster), now);
    }

    JobAds ads() {
        return ads;
    }

    /** In order of cluster and proc. */
    static List<Procs> inOrder(JobListing listing) {
        return listing.jobs().stream()
                .map(Procs::all)
                .sorted(
                        Comparator.<Procs>comparingLong(procs -> procs.job().family())
                                .thenComparingInt(procs -> procs.indices().first()))
                .toList();
    }

    /**
     * What any of the choices names, or all if there is none, that meets the constraints; up to the
     * limit.
     */
    List<Procs> find(List<Procs> among, List<JobChoice> choices, AdListing flags) {
        List<Procs> found = new ArrayList<>();
        int room = flags.limit();
        for (Procs procs : among) {
            if (room == 0) {
                break;
            }
            Indices named = choices.isEmpty() ? procs.indices() : named(procs.job(), choices);
            Indices kept =
                    named.isEmpty() || !flags.hasConstraint()
                            ? named
                            : meeting(procs.job(), named, flags, room);
            if (!kept.isEmpty()) {
                found.add(new Procs(procs.job(), kept).limit(room));
                room -= found.getLast().indices().size();
            }
        }
        return found;
    }

    private static Indices named(Job job, List<JobChoice> choices) {
        List<Indices.Run> runs = new ArrayList<>();
        for (JobChoice choice : choices) {
            runs.addAll(choice.in(job).runs());
        }
        return runs.isEmpty() ? Indices.NONE : Indices.union(runs);
    }

    /** Elements that wait together differ only in their number, so mostly one speaks for all. */
    private Indices meeting(Job job, Indices among, AdListing flags, int room) {
        ClassAd ad = ads.of(job);
        boolean hasOwnAttributes = !job.spec().label(JobSpec.Label.DESCRIPTION).isEmpty();
        if (ProcId.procs(job).size() == 1
                || !(hasOwnAttributes || flags.constraintMayRead(JobAds.PROC_ID))) {
            return flags.selects(ad) ? among : Indices.NONE;
        }
        return Indices.union(
                among.stream()
                        .filter(proc -> flags.selects(JobAds.withProc(ad, proc)))
                        .limit(room)
                        .mapToObj(proc -> new Indices.Run(proc, proc, 1))
                        .toList());
    }

    String printAds(List<Procs> jobs, AdListing flags) {
        if (Procs.count(jobs) > MAX_ADS) {
            throw new BadInputException(
                    "%d jobs match, and at most %d ads are printed at once; give ids, -constraint or -limit"
                            .formatted(Procs.count(jobs), MAX_ADS));
        }
        List<Procs> each =
                jobs.stream()
                        .flatMap(
                                procs ->
                                        procs.indices().stream()
                                                .mapToObj(
                                                        proc ->
                                                                new Procs(
                                                                        procs.job(),
                                                                        Indices.of(proc))))
                        .toList();
        // A view, so that each ad is made as it is printed and then let go.
        return flags.print(
                Lists.transform(
                        each, one -> JobAds.withProc(ads.of(one.job()), one.indices().first())));
    }
}
