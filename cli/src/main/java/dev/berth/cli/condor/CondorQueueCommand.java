package dev.berth.cli.condor;

import static dev.berth.cli.condor.AdListing.isFlag;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.condor.queue.JobStatus;
import dev.berth.formats.condor.queue.JobTable;
import dev.berth.formats.condor.queue.Procs;
import dev.berth.formats.condor.queue.QueueSummary;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.protocol.JobQuery;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code condor_q}. */
public final class CondorQueueCommand implements Command {
    private static final String HELP =
            """
            Usage: condor_q [CLUSTER | CLUSTER.PROC | OWNER]... [FLAGS]

            Lists your jobs that have not ended, however they were submitted.

              -allusers, -all          Everybody's jobs
              -batch, -nobatch         A row for each batch, or for each job
              -run, -idle, -hold       Only jobs in that state
              -totals                  Only the totals
              -better-analyze          Why a job waits and when it should start; also -analyze
            """
                    + AdListing.HELP
                    + "\nExample:\n  condor_q -better-analyze 12.0\n";

    /** What a command line asks for. */
    private static final class Wishes {
        final AdListing listing = new AdListing();
        final List<JobChoice> choices = new ArrayList<>();
        final Set<JobStatus> states = EnumSet.noneOf(JobStatus.class);
        Optional<JobTable> table = Optional.empty();
        boolean everybody;
        boolean batched = true;
        boolean onlyTotals;
        boolean analyse;

        void take(String word, Deque<String> rest) {
            if (!word.startsWith("-")) {
                choices.add(JobChoice.parse(word));
            } else if (isFlag(word, "allusers", 3)) {
                everybody = true;
            } else if (isFlag(word, "better-analyze", 3)
                    || isFlag(word, "better-analyse", 3)
                    || isFlag(word, "analyze", 2)
                    || isFlag(word, "analyse", 2)) {
                analyse = true;
            } else if (isFlag(word, "batch", 2) || isFlag(word, "nobatch", 3)) {
                batched = isFlag(word, "batch", 2);
            } else if (isFlag(word, "run", 1)) {
                only(JobStatus.RUNNING, JobTable.RUNNING);
            } else if (isFlag(word, "idle", 2)) {
                only(JobStatus.IDLE, JobTable.IDLE);
            } else if (isFlag(word, "hold", 2) || isFlag(word, "held", 4)) {
                only(JobStatus.HELD, JobTable.HELD);
            } else if (isFlag(word, "totals", 3)) {
                onlyTotals = true;
            } else if (!isFlag(word, "wide", 1) && !listing.take(word, rest)) {
                // Nothing is cut to the terminal's width, so -wide is always in force.
                throw AdListing.unsupported(word);
            }
        }

        private void only(JobStatus state, JobTable itsTable) {
            states.add(state);
            table = Optional.of(states.size() == 1 ? itsTable : JobTable.ALL);
        }
    }

    private final Instance instance;

    public CondorQueueCommand(Instance instance) {
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "List the queue as HTCondor does";
    }

    @Override
    public int run(Caller caller, List<String> arguments) {
        Wishes wishes = new Wishes();
        for (Deque<String> rest = new ArrayDeque<>(arguments); !rest.isEmpty(); ) {
            String word = rest.removeFirst();
            if (isFlag(word, "help", 1)) {
                caller.show(HELP);
                return ExitStatus.DONE;
            }
            wishes.take(word, rest);
        }
        ControllerClient controller = instance.controller(caller);
        if (wishes.choices.isEmpty() && !wishes.everybody) {
            wishes.choices.add(new JobChoice.Owner(controller.user().name()));
        }
        JobListing listing = controller.jobs(JobQuery.ACTIVE);
        JobSearch search = new JobSearch(controller, listing.now());
        List<Procs> queue = JobSearch.inOrder(listing);
        List<Procs> chosen =
                search.find(
                        queue.stream()
                                .filter(
                                        procs ->
                                                wishes.states.isEmpty()
                                                        || wishes.states.contains(procs.status()))
                                .toList(),
                        wishes.choices,
                        wishes.listing);
        if (wishes.listing.printsAds() && !wishes.analyse) {
            caller.print(search.printAds(chosen, wishes.listing));
            return ExitStatus.DONE;
        }
        caller.print(QueueSummary.banner(caller.hostName(), listing.now(), caller.timeZone()));
        if (wishes.analyse) {
            Analysis.print(caller, controller, listing, chosen);
            return ExitStatus.DONE;
        }
        if (!wishes.onlyTotals) {
            if (wishes.batched && wishes.table.isEmpty()) {
                caller.print(QueueSummary.batches(chosen, queue, search.ads(), caller.timeZone()));
            } else {
                wishes.table
                        .orElse(JobTable.ALL)
                        .print(
                                chosen,
                                search.ads(),
                                listing.now(),
                                caller.timeZone(),
                                caller::print);
            }
        }
        if (wishes.onlyTotals
                || wishes.table
                        .filter(table -> table == JobTable.RUNNING || table == JobTable.IDLE)
                        .isEmpty()) {
            caller.print(
                    (wishes.onlyTotals ? "" : "\n")
                            + QueueSummary.totals("query", chosen)
                            + QueueSummary.totals("all users", queue)
                            + "\n");
        }
        return ExitStatus.DONE;
    }
}
