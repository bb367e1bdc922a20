package dev.berth.portal.pages;

import com.google.common.base.Ascii;

import dev.berth.formats.answer.JobText;
import dev.berth.formats.answer.ObstacleText;
import dev.berth.formats.answer.Timeline;
import dev.berth.formats.answer.WaitingReasons;
import dev.berth.formats.answer.Words;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.ArrayText;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Texts;
import dev.berth.placement.view.Placement;
import dev.berth.portal.web.Visitor;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobShelf;
import dev.berth.protocol.JobShelf.Stage;
import dev.berth.scheduler.job.ArrayPart;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.ledger.Claim;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Fills a table from one page of the controller's. Reasons are asked only for its rows. */
final class JobTables {
    /** Enough to have every job with a plan on the first page. */
    static final int ROWS = 50;

    static final int FEW_ROWS = 10;
    private static final int MAX_PAGE = 1_000_000;
    private static final int MAX_TEXT = 160;

    private final Visitor visitor;
    private final String user;
    private final String namePart;
    private final long array;

    JobTables(Visitor visitor, String user, String namePart, long array) {
        this.visitor = visitor;
        this.user = user;
        this.namePart = namePart;
        this.array = array;
    }

    static String name(Stage stage) {
        return stage.name().toLowerCase(Locale.ROOT);
    }

    /** Beside the others, only the queue is shown at length. */
    List<JobTable> all() {
        return List.of(
                of(Stage.RUNNING, FEW_ROWS), of(Stage.WAITING, ROWS), of(Stage.ENDED, FEW_ROWS));
    }

    JobTable of(Stage stage, int size) {
        String name = name(stage);
        int page = visitor.number(name, 1, 1, MAX_PAGE);
        JobShelf shelf = shelf(stage, page, size);
        // The queue may have shrunk since the address was made.
        int last = Math.max(1, Math.ceilDiv(shelf.total(), size));
        if (page > last) {
            page = last;
            shelf = shelf(stage, page, size);
        }
        List<JobTable.Row> rows = rows(shelf, stage);
        int before = (page - 1) * size;
        return new JobTable(
                name,
                switch (stage) {
                    case WAITING -> "Waiting";
                    case RUNNING -> "Running";
                    case ENDED ->
                            array == 0
                                    ? "Ended in the last " + JobShelf.RECENT.toDays() + " days"
                                    : "Ended";
                },
                rows,
                shelf.total(),
                last == 1
                        ? ""
                        : JobTable.count(before + 1)
                                + "–"
                                + JobTable.count(before + rows.size())
                                + " of "
                                + JobTable.count(shelf.total()),
                page == 1 ? "" : visitor.withField(name, Integer.toString(page - 1)) + "#" + name,
                page == last
                        ? ""
                        : visitor.withField(name, Integer.toString(page + 1)) + "#" + name);
    }

    private JobShelf shelf(Stage stage, int page, int size) {
        return visitor.controller()
                .browse(new JobShelf.Query(stage, user, namePart, array, (page - 1) * size, size));
    }

    private List<JobTable.Row> rows(JobShelf shelf, Stage stage) {
        JobListing listing = shelf.listing();
        Timeline timeline = new Timeline(listing.now(), visitor.zone());
        Map<Long, Claim> plans =
                stage == Stage.WAITING && !listing.jobs().isEmpty()
                        ? WaitingReasons.datedPlans(visitor.controller().policy().plans())
                        : Map.of();
        WaitingReasons shapes = new WaitingReasons(visitor.controller().questions()::assessBriefly);
        Function<Job, Optional<String>> reasons =
                job ->
                        listing.obstacle(job)
                                .map(obstacle -> ObstacleText.line(job, obstacle, visitor.zone()))
                                .or(() -> shapes.line(job))
                                .or(() -> Optional.of("Its own page says why it waits."));
        Function<Job, Optional<Instant>> start =
                job -> Optional.ofNullable(plans.get(job.id())).map(Claim::start);
        return listing.jobs().stream()
                .sorted(Comparator.comparing(job -> start.apply(job).orElse(Instant.MAX)))
                .map(
                        job ->
                                new JobTable.Row(
                                        Optional.ofNullable(shelf.places().get(job.id()))
                                                .map(JobTable::count)
                                                .orElse(""),
                                        Texts.shorten(ArrayText.label(job)),
                                        link(job),
                                        Texts.shorten(job.spec().name()),
                                        job.user().name(),
                                        JobTable.Badge.of(job.state()),
                                        hardware(job),
                                        switch (stage) {
                                            case WAITING ->
                                                    start.apply(job)
                                                            .map(visitor::moment)
                                                            .orElse("");
                                            case RUNNING -> time(job, listing.now());
                                            case ENDED ->
                                                    job.progress()
                                                            .ended()
                                                            .map(visitor::moment)
                                                            .orElse("");
                                        },
                                        JobText.note(job, timeline, reasons, Optional.empty())))
                .toList();
    }

    /** An array's id is also that of its last element, which then needs its index. */
    private static String link(Job job) {
        return "/jobs/"
                + (job.id() == job.family() && job.part().filter(ArrayPart::isOne).isPresent()
                        ? ArrayText.label(job)
                        : job.id());
    }

    private static String hardware(Job job) {
        return Ascii.truncate(
                Texts.printable(
                        job.placement()
                                .map(JobTables::hardware)
                                .orElseGet(() -> RequestFlags.print(job.spec().request()))),
                MAX_TEXT,
                "…");
    }

    static String hardware(Placement given) {
        String devices = JobText.devices(given);
        return Words.hosts(given.hostNames()) + (devices.equals("-") ? "" : " · " + devices);
    }

    static String time(Job job, Instant now) {
        return Durations.printSqueue(job.progress().elapsed(now))
                + job.spec().timeLimit().map(limit -> " of " + Durations.print(limit)).orElse("");
    }
}
