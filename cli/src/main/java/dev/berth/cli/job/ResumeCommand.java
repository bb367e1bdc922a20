package dev.berth.cli.job;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.Instance;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.job.StepId;

import java.util.ArrayList;
import java.util.List;

/**
 * What a waiting command becomes when the daemon is restarted under it. Nobody types this, but a
 * forwarder may bring it from an older daemon, so its words must stay readable.
 */
public final class ResumeCommand implements Command {
    public static final String NAME = "resume-1";

    private final Instance instance;

    public ResumeCommand(Instance instance) {
        this.instance = instance;
    }

    static List<String> commandLine(Dialect dialect, StepId step, List<String> saved) {
        List<String> words =
                new ArrayList<>(
                        List.of(
                                "berth",
                                NAME,
                                dialect.name(),
                                Long.toString(step.job()),
                                Integer.toString(step.attempt()),
                                Integer.toString(step.number())));
        words.addAll(saved);
        return words;
    }

    @Override
    public String summary() {
        return "Go on waiting for a step";
    }

    @Override
    public int run(Caller caller, List<String> words) {
        Dialect dialect = Dialect.valueOf(words.get(0));
        StepId step =
                new StepId(
                        Long.parseLong(words.get(1)),
                        Integer.parseInt(words.get(2)),
                        Integer.parseInt(words.get(3)));
        ControllerClient controller = instance.controller(caller);
        List<String> saved = words.subList(4, words.size());
        return switch (step.number()) {
            case StepId.BATCH -> BatchJob.await(caller, controller, step, dialect);
            case StepId.HOLDING -> Allocation.resume(caller, controller, step, saved);
            default -> Attachment.resume(caller, controller, dialect, step, saved);
        };
    }
}
