package dev.berth.portal.pages;

import dev.berth.portal.web.Problem;
import dev.berth.portal.web.Routes;
import dev.berth.portal.web.Section;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.Signals;

import io.javalin.http.HttpStatus;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The routes of jobs, "Will it fit?", usage and the doctor. */
public final class WorkSection implements Section {
    @Override
    public void addTo(Routes routes) {
        routes.get("/jobs", visitor -> visitor.show("jobs.jte", JobsPage.of(visitor)));
        routes.get("/jobs/{id}", visitor -> visitor.show("job.jte", JobPage.of(visitor)));
        routes.get("/jobs/{id}/log", WorkSection::log);
        routes.post("/jobs/{id}/cancel", WorkSection::cancel);
        routes.get("/fit", WorkSection::fit);
        routes.post("/fit", WorkSection::fitTyped);
        routes.get("/usage", visitor -> visitor.show("usage.jte", UsagePage.of(visitor)));
        routes.get("/doctor", visitor -> visitor.show("doctor.jte", DoctorPage.of(visitor)));
    }

    private static void log(Visitor visitor) {
        JobAddress address = JobAddress.of(visitor);
        JobListing listing = address.list(visitor);
        Job job = address.in(listing);
        if (!JobAddress.mayActOn(visitor, job)) {
            throw new Problem(
                    HttpStatus.FORBIDDEN,
                    "that job belongs to " + job.user().name() + ", and so does its output");
        }
        visitor.json(JobLog.json(JobLog.of(visitor, job, listing.steps())));
    }

    private static void cancel(Visitor visitor) {
        JobAddress address = JobAddress.of(visitor);
        // If it had ended already, or never was, its page says so.
        var _ =
                visitor.controller()
                        .cancel(address.target(), OptionalInt.empty(), Signals.TERMINATE);
        visitor.goTo(address.path());
    }

    private static void fit(Visitor visitor) {
        boolean isRefresh = visitor.http().header("Berth-Revision") != null;
        visitor.show(
                "fit.jte",
                FitPage.of(
                        visitor,
                        visitor.field("request"),
                        isRefresh ? Map.of() : FitPage.models(visitor)));
    }

    /**
     * It changes nothing. It is posted because a script may be long and hold secrets; only the
     * request goes into the address.
     */
    private static void fitTyped(Visitor visitor) {
        // Not stripped, so that lines keep their numbers.
        String text = visitor.http().formParam("text");
        FitPage page =
                FitPage.of(visitor, text == null ? FitForm.flags(visitor::field) : text, Map.of());
        Optional<String> address = FitPage.address("/fit", page.flags());
        if (visitor.http().header("HX-Request") == null) {
            if (page.hint().isEmpty() && address.isPresent()) {
                visitor.goTo(address.get());
            } else {
                visitor.show("fit.jte", page);
            }
        } else if (page.hint().isEmpty()) {
            visitor.http().header("HX-Replace-Url", address.orElse("/fit"));
            visitor.show("fit.jte", page);
        } else {
            // The last answer stays while a flag is half typed.
            visitor.http().header("HX-Reswap", "none");
            visitor.show("work/hint.jte", page);
        }
    }
}
