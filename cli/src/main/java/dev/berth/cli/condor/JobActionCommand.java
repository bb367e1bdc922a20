package dev.berth.cli.condor;

import static dev.berth.cli.condor.AdListing.isFlag;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.cli.job.Cancellation;
import dev.berth.cli.job.JobIds;
import dev.berth.formats.BadInputException;
import dev.berth.formats.condor.queue.JobStatus;
import dev.berth.formats.condor.queue.ProcId;
import dev.berth.formats.condor.queue.Procs;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobListing;
import dev.berth.scheduler.job.Indices;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobTarget;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * {@code condor_rm}, {@code condor_hold} and {@code condor_release}. Each word is acted on and
 * answered by itself.
 */
public final class JobActionCommand implements Command {
    /** The jobs that one word names, and how to speak of them. */
    private record Order(List<JobChoice> choices, AdListing constraint, String phrase) {}

    private final Instance instance;
    private final JobAction action;

    public JobActionCommand(Instance instance, JobAction action) {
        this.instance = instance;
        this.action = action;
    }

    @Override
    public String summary() {
        return "As HTCondor does, " + action.verb + " jobs";
    }

    @Override
    public int run(Caller caller, List<String> arguments) {
        List<Order> orders = new ArrayList<>();
        boolean all = false;
        for (Deque<String> rest = new ArrayDeque<>(arguments); !rest.isEmpty(); ) {
            String word = rest.removeFirst();
            if (!word.startsWith("-")) {
                JobChoice choice = JobChoice.parse(word);
                orders.add(new Order(List.of(choice), new AdListing(), phrase(choice)));
            } else if (isFlag(word, "help", 1)) {
                caller.show(usage());
                return ExitStatus.DONE;
            } else if (isFlag(word, "all", 1)) {
                all = true;
            } else if (isFlag(word, "constraint", 1)) {
                String text = AdListing.valueOf(word, rest);
                AdListing constraint = new AdListing();
                var _ = constraint.take("-constraint", new ArrayDeque<>(List.of(text)));
                orders.add(
                        new Order(
                                List.of(),
                                constraint,
                                " matching constraint (" + Texts.printable(text) + ")"));
            } else {
                throw AdListing.unsupported(word);
            }
        }
        if (all && !orders.isEmpty()) {
            throw new BadInputException(
                    "-all goes with no id, owner or constraint; give one or the other");
        }
        if (!all && orders.isEmpty()) {
            caller.printError("You did not specify any jobs\n" + usage());
            return ExitStatus.FAILURE;
        }
        ControllerClient controller = instance.controller(caller);
        if (all) {
            orders.add(
                    new Order(
                            List.of(new JobChoice.Owner(controller.user().name())),
                            new AdListing(),
                            ""));
        }
        boolean allDone = true;
        for (Order order : orders) {
            allDone &= carryOut(caller, controller, order);
        }
        return allDone ? ExitStatus.DONE : ExitStatus.FAILURE;
    }

    private String usage() {
        return "Usage: "
                + action.command
                + " CLUSTER | CLUSTER.PROC | OWNER | -constraint EXPR ...\n       "
                + action.command
                + " -all\n\n"
                + summary()
                + ", however they were submitted.\n\nExample:\n  "
                + action.command
                + " 12 14.3\n";
    }

    private static String phrase(JobChoice choice) {
        return switch (choice) {
            case JobChoice.Cluster(long id) -> " in cluster " + id;
            case JobChoice.One(ProcId id) -> "Job " + id.label();
            case JobChoice.Owner(String name) -> " of user \"" + Texts.printable(name) + "\"";
        };
    }

    private boolean carryOut(Caller caller, ControllerClient controller, Order order) {
        JobListing listing = controller.jobs(JobChoice.query(order.choices(), Optional.empty()));
        List<Procs> named =
                new JobSearch(controller, listing.now())
                        .find(JobSearch.inOrder(listing), order.choices(), order.constraint());
        boolean isOne = order.choices().stream().anyMatch(JobChoice.One.class::isInstance);
        // As in HTCondor, a word for many jobs passes over those that are not the caller's to
        // change.
        Predicate<Procs> isOwn = procs -> procs.job().user().uid() == controller.user().uid();
        List<Procs> allowed =
                named.stream().allMatch(isOwn) || controller.isAdministrator()
                        ? named
                        : named.stream().filter(isOwn).toList();
        if (isOne && allowed.size() < named.size()) {
            caller.printError(
                    "\nPermission denied to "
                            + action.verb
                            + " "
                            + order.phrase().toLowerCase(Locale.ROOT)
                            + "\n");
            return false;
        }
        List<Procs> fitting =
                allowed.stream().filter(procs -> action.appliesTo(procs.status())).toList();
        Set<String> refusals = perform(controller, fitting);
        if (!fitting.isEmpty() && refusals.isEmpty()) {
            caller.print(
                    (isOne ? order.phrase() + " " : "All jobs" + order.phrase() + " have been ")
                            + action.done
                            + "\n");
            return true;
        }
        String complaint =
                !isOne
                        ? "Couldn't find/" + action.verb + " all jobs" + order.phrase()
                        : named.isEmpty()
                                ? order.phrase() + " not found"
                                : !fitting.isEmpty()
                                        ? order.phrase() + " not " + action.done
                                        : order.phrase()
                                                + " "
                                                + (named.getFirst().status() == JobStatus.REMOVED
                                                                ? JobAction.REMOVE
                                                                : action)
                                                        .needless;
        caller.printError(
                "\n"
                        + complaint
                        + "\n"
                        + refusals.stream()
                                .limit(10)
                                .map(why -> "  " + why + "\n")
                                .collect(Collectors.joining()));
        return false;
    }

    /**
     * One call for each cluster, so that it changes as a whole. Returns the reasons for failures.
     */
    private Set<String> perform(ControllerClient controller, List<Procs> jobs) {
        Map<Long, List<Procs>> clusters =
                jobs.stream().collect(Collectors.groupingBy(procs -> procs.job().family()));
        Set<String> refusals = new ConcurrentSkipListSet<>();
        var _ =
                Cancellation.missed(
                        clusters.values().stream()
                                .map(some -> new JobIds.Target(target(some), OptionalInt.empty()))
                                .toList(),
                        jobs.stream().map(Procs::job).toList(),
                        target -> {
                            action.perform(
                                            controller,
                                            target.jobs(),
                                            clusters.getOrDefault(target.job(), List.of()))
                                    .ifPresent(refusals::add);
                            return true;
                        });
        return refusals;
    }

    private static JobTarget target(List<Procs> ofOneCluster) {
        Job job = ofOneCluster.getFirst().job();
        return job.part().isEmpty()
                ? new JobTarget.One(job.id())
                : new JobTarget.Elements(
                        job.family(),
                        Indices.union(
                                ofOneCluster.stream()
                                        .flatMap(procs -> procs.indices().runs().stream())
                                        .toList()));
    }
}
