package dev.berth.cli.condor;

import static dev.berth.cli.condor.AdListing.isFlag;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.condor.queue.JobTable;
import dev.berth.formats.condor.queue.Procs;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** {@code condor_history}. */
public final class CondorHistoryCommand implements Command {
    private static final String HELP =
            """
            Usage: condor_history [CLUSTER | CLUSTER.PROC | OWNER]... [FLAGS]

            Lists jobs that have ended, the last first.

              -forwards, -backwards    The first to end first, or the last
              -match N                 The same as -limit
            """
                    + AdListing.HELP
                    + "\nExample:\n  condor_history 12 -af ProcId ExitCode\n";

    private final Instance instance;

    public CondorHistoryCommand(Instance instance) {
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "List ended jobs as HTCondor does";
    }

    @Override
    public int run(Caller caller, List<String> arguments) {
        AdListing flags = new AdListing();
        List<JobChoice> choices = new ArrayList<>();
        boolean forwards = false;
        for (Deque<String> rest = new ArrayDeque<>(arguments); !rest.isEmpty(); ) {
            String word = rest.removeFirst();
            if (!word.startsWith("-")) {
                choices.add(JobChoice.parse(word));
            } else if (isFlag(word, "help", 1)) {
                caller.show(HELP);
                return ExitStatus.DONE;
            } else if (isFlag(word, "forwards", 4) || isFlag(word, "backwards", 1)) {
                forwards = isFlag(word, "forwards", 4);
            } else if (!isFlag(word, "wide", 1)
                    && !flags.take(isFlag(word, "match", 1) ? "-limit" : word, rest)) {
                throw AdListing.unsupported(word);
            }
        }
        ControllerClient controller = instance.controller(caller);
        JobListing listing = controller.jobs(JobChoice.query(choices, Optional.of(Instant.EPOCH)));
        List<Procs> ended =
                JobSearch.inOrder(listing).stream()
                        .filter(procs -> procs.job().state().isFinal())
                        .sorted(
                                Comparator.comparing(
                                        procs -> procs.job().progress().ended().orElseThrow()))
                        .toList();
        JobSearch search = new JobSearch(controller, listing.now());
        List<Procs> chosen = search.find(forwards ? ended : ended.reversed(), choices, flags);
        if (flags.printsAds()) {
            caller.print(search.printAds(chosen, flags));
        } else {
            JobTable.HISTORY.print(
                    chosen, search.ads(), listing.now(), caller.timeZone(), caller::print);
        }
        if (listing.cutShort() && (forwards || Procs.count(chosen) < flags.limit())) {
            caller.printError(
                    "WARNING: only the last "
                            + JobListing.MAX_ENDED_JOBS
                            + " jobs were searched; give ids to see older ones\n");
        }
        return ExitStatus.DONE;
    }
}
