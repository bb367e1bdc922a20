package dev.berth.cli.slurm;

import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.job.JobIds;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.placement.cluster.Partition;
import dev.berth.placement.request.Requirement;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.JobTarget;
import dev.berth.scheduler.job.State;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The flags by which {@code scancel} chooses jobs. */
final class ScancelFilter {
    private static final Flag ME = Flag.plain("me", "Only your own jobs");
    private static final Flag USER =
            Flag.valued("user", "USER", "Only this user's jobs").withShort('u');
    private static final Flag NAME =
            Flag.valued("name", "NAME", "Only jobs of this name")
                    .withShort('n')
                    .withAlias("jobname");
    private static final Flag STATE =
            Flag.valued("state", "STATE", "Only PENDING jobs, or only RUNNING ones").withShort('t');
    private static final Flag PARTITION =
            Flag.valued("partition", "NAME", "Only jobs in this partition").withShort('p');
    private static final Flag ACCOUNT =
            Flag.valued("account", "NAME", "Only jobs of this account").withShort('A');
    private static final Flag QOS =
            Flag.valued("qos", "NAME", "Only jobs of this quality of service").withShort('q');
    private static final Flag HOSTS =
            Flag.valued("nodelist", "HOSTS", "Only jobs on any of these hosts").withShort('w');

    private static final Flag LEASE =
            Flag.valued("reservation", "NAME", "Only jobs in this lease").withShort('R');

    static final List<Flag> FLAGS =
            List.of(ME, USER, NAME, STATE, PARTITION, ACCOUNT, QOS, LEASE, HOSTS);

    private final Arguments arguments;
    private final ControllerClient controller;
    private final List<Predicate<Job>> tests = new ArrayList<>();

    ScancelFilter(Arguments arguments, ControllerClient controller) {
        this.arguments = arguments;
        this.controller = controller;
        arguments.value(STATE, ScancelFilter::inState).ifPresent(tests::add);
        arguments.value(NAME).ifPresent(name -> tests.add(job -> job.spec().name().equals(name)));
        Map.of(ACCOUNT, JobSpec.Label.ACCOUNT, QOS, JobSpec.Label.QOS, LEASE, JobSpec.Label.LEASE)
                .forEach(
                        (flag, label) ->
                                arguments
                                        .value(flag)
                                        .ifPresent(
                                                name ->
                                                        tests.add(
                                                                job ->
                                                                        job.spec()
                                                                                .label(label)
                                                                                .equals(name))));
        arguments.value(PARTITION).map(this::inPartition).ifPresent(tests::add);
        arguments
                .value(HOSTS, list -> Set.copyOf(HostLists.expand(list)))
                .ifPresent(
                        hosts ->
                                tests.add(
                                        job ->
                                                job.placement()
                                                        .filter(
                                                                given ->
                                                                        !Collections.disjoint(
                                                                                given.hostNames(),
                                                                                hosts))
                                                        .isPresent()));
    }

    static boolean isGiven(Arguments arguments) {
        return FLAGS.stream().anyMatch(arguments::has);
    }

    /** Empty for all. */
    Set<String> users() {
        return arguments.has(ME)
                ? Set.of(controller.user().name())
                : arguments.value(USER).map(Set::of).orElse(Set.of());
    }

    /**
     * What passes of the targets, or with none of all the jobs. An array of which everything passes
     * is named as a whole, so that an element that starts meanwhile does not slip through.
     */
    List<JobIds.Target> narrow(List<JobIds.Target> targets, List<Job> jobs) {
        Set<Long> partly =
                jobs.stream()
                        .filter(job -> !passes(job))
                        .map(Job::family)
                        .collect(Collectors.toSet());
        Map<Long, List<JobIds.Target>> byId =
                targets.stream().collect(Collectors.groupingBy(JobIds.Target::job));
        Set<JobIds.Target> chosen = new LinkedHashSet<>();
        for (Job job : jobs.stream().filter(this::passes).toList()) {
            List<JobIds.Target> naming = new ArrayList<>(byId.getOrDefault(job.id(), List.of()));
            naming.addAll(byId.getOrDefault(job.family(), List.of()));
            if (targets.isEmpty()) {
                naming.add(
                        new JobIds.Target(new JobTarget.Whole(job.family()), OptionalInt.empty()));
            }
            boolean whole =
                    !partly.contains(job.family())
                            && !arguments.has(STATE)
                            && !arguments.has(HOSTS);
            naming.stream()
                    .filter(target -> target.jobs().touches(job))
                    .forEach(target -> chosen.add(whole ? target : target.within(job)));
        }
        return List.copyOf(chosen);
    }

    private boolean passes(Job job) {
        return tests.stream().allMatch(test -> test.test(job));
    }

    private static Predicate<Job> inState(String text) {
        return switch (text.toUpperCase(Locale.ROOT)) {
            case "PD", "PENDING" -> job -> job.state() == State.PENDING;
            case "R", "RUNNING" -> job -> job.state() == State.RUNNING;
            case "S", "SUSPENDED" -> _ -> false;
            default ->
                    throw new CommandFailure(
                            "Invalid job state specified: "
                                    + Texts.shorten(text)
                                    + "\nValid job states are PENDING, RUNNING, and SUSPENDED");
        };
    }

    private Predicate<Job> inPartition(String wanted) {
        String fallback = controller.settings().defaultPartition().map(Partition::name).orElse("");
        return job -> {
            List<String> named = job.spec().request().names(Requirement.Names.Selector.PARTITIONS);
            return job.placement()
                    .map(given -> given.partition().equals(wanted))
                    .orElse(named.isEmpty() ? fallback.equals(wanted) : named.contains(wanted));
        };
    }
}
