package dev.berth.cli.instance;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.command.Lifecycle;
import dev.berth.cli.job.Cancellation;
import dev.berth.formats.answer.Words;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;
import dev.berth.scheduler.job.Job;
import dev.berth.scheduler.job.JobSpec;
import dev.berth.scheduler.job.State;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code berth down}. */
public final class DownCommand extends FlaggedCommand {
    private static final Flag CANCEL =
            Flag.plain(
                            "cancel-jobs",
                            "First cancel every job, and wait until they have ended. Pods that"
                                    + " Berth only placed are spared")
                    .withAlias("cancel");

    private final Instance instance;
    private final Lifecycle lifecycle;

    public DownCommand(Instance instance, Lifecycle lifecycle) {
        super(
                FlagParser.anyOrder(List.of(CANCEL, CommonFlags.HELP)),
                new Usage(
                        "berth down [--cancel-jobs]",
                        "Stop the instance",
                        "Running jobs go on and waiting ones stay queued, for the next `berth up`."
                                + " On a host that has joined, or one of several controllers, it is"
                                + " only this host that stops.",
                        "berth down --cancel-jobs"));
        this.instance = instance;
        this.lifecycle = lifecycle;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        CommonFlags.refuseOperands(arguments);
        if (!lifecycle.isInDaemon() && !arguments.has(CANCEL)) {
            caller.printError("berth: no instance is up\n");
            return ExitStatus.DONE;
        }
        Optional<Set<String>> part = lifecycle.ownPart();
        if (part.isPresent() && !arguments.has(CANCEL)) {
            // It must stop even when no controller answers.
            lifecycle.stop();
            return ExitStatus.DONE;
        }
        ControllerClient controller = instance.controller(caller);
        List<Job> active =
                part.map(hosts -> jobsOn(controller, hosts))
                        .orElseGet(() -> controller.jobs(JobQuery.ACTIVE).jobs());
        // Such a pod is its author's: Berth did not make it, and cancelling would delete it.
        List<Job> jobs =
                active.stream()
                        .filter(job -> job.spec().label(JobSpec.Label.POD).isEmpty())
                        .toList();
        if (jobs.size() < active.size()) {
            caller.printError(
                    "berth: leaving "
                            + Words.count(active.size() - jobs.size(), "pod")
                            + " to Kubernetes; those not yet placed wait for the next `berth"
                            + " up`\n");
        }
        if (arguments.has(CANCEL)) {
            Cancellation.cancelAll(controller, jobs);
            jobs.forEach(job -> controller.awaitEnd(job.mainStep()));
        } else if (!jobs.isEmpty()) {
            long waiting = jobs.stream().filter(job -> job.state() == State.PENDING).count();
            caller.printError(
                    "berth: leaving "
                            + (jobs.size() - waiting)
                            + " running and "
                            + waiting
                            + " waiting for the next `berth up`\n");
        }
        lifecycle.stop();
        return ExitStatus.DONE;
    }

    static List<Job> jobsOn(ControllerClient controller, Set<String> hosts) {
        return controller.jobs(JobQuery.ACTIVE).jobs().stream()
                .filter(
                        job ->
                                job.state() != State.PENDING
                                        && job.placement()
                                                .filter(
                                                        placement ->
                                                                !Collections.disjoint(
                                                                        placement.hostNames(),
                                                                        hosts))
                                                .isPresent())
                .toList();
    }
}
