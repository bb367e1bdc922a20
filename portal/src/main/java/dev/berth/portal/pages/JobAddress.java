package dev.berth.portal.pages;

import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Texts;
import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job, an array or one element, as an address names it. */
record JobAddress(String text, JobTarget target) {
    private static final Pattern ID = Pattern.compile("([1-9]\\d{0,17})(?:_(\\d{1,7}))?");

    static JobAddress of(Visitor visitor) {
        String text = visitor.http().pathParam("id");
        Matcher parts = ID.matcher(text);
        if (!parts.matches()) {
            throw unknown(text);
        }
        long id = Long.parseLong(parts.group(1));
        return new JobAddress(
                text,
                parts.group(2) == null
                        ? new JobTarget.Whole(id)
                        : new JobTarget.Elements(
                                id, ArrayText.parse(parts.group(2)).orElseThrow().indices()));
    }

    static Problem unknown(String text) {
        return Problem.notFound("there is no job " + Texts.shorten(text));
    }

    String path() {
        return "/jobs/" + text;
    }

    JobListing list(Visitor visitor) {
        return visitor.controller().jobs(JobQuery.of(target.id(), true));
    }

    Job in(JobListing listing) {
        return listing.jobs().stream()
                .filter(target::touches)
                .findFirst()
                .orElseThrow(() -> unknown(text));
    }

    static boolean mayActOn(Visitor visitor, Job job) {
        return job.user().uid() == visitor.user().uid() || visitor.controller().isAdministrator();
    }
}
