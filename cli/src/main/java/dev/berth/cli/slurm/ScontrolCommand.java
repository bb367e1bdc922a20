package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.text.Texts;
import dev.berth.protocol.ControllerException;

import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/** Slurm's {@code scontrol}: finds the subcommand, and prints complaints as Slurm does. */
public final class ScontrolCommand extends ReportCommand {
    static final Flag ONE_LINE =
            Flag.plain("oneliner", "Print each record on one line").withShort('o');
    static final Flag DETAILS =
            Flag.plain("details", "Add which devices are in use, and what a job has on each host")
                    .withShort('d');
    static final Flag JSON = Flag.plain("json", "Show jobs or nodes as JSON");
    private static final Flag QUIET = Flag.plain("quiet", "Print no complaints").withShort('Q');

    private static final String SYNOPSIS =
            """
            [FLAGS] COMMAND

              show job|step|node|partition|reservation [NAME]    show config
              show hostnames|hostlist|hostlistsorted [HOSTS]
              hold|uhold|release|requeue|requeuehold JOBS
              update JobId=JOBS KEY=VALUE...
              update NodeName=HOSTS State=DRAIN|DOWN|RESUME [Reason=TEXT]
              create reservation StartTime=WHEN Duration=TIME Users=NAMES Nodes=HOSTS ...
              update ReservationName=NAME Duration=TIME|EndTime=WHEN
              delete ReservationName=NAME
              ping\
            """;

    private enum Verb {
        SHOW("show", 3),
        HOLD("hold", 4),
        HOLDU("holdu", 5),
        UHOLD("uhold", 5),
        RELEASE("release", 3),
        REQUEUE("requeue", 3),
        REQUEUE_HOLD("requeuehold", 11),
        UPDATE("update", 1),
        CREATE("create", 2),
        DELETE("delete", 3),
        PING("ping", 3),
        VERSION("version", 4),
        HELP("help", 2);

        private final String word;
        private final int least;

        Verb(String word, int least) {
            this.word = word;
            this.least = least;
        }
    }

    private final Instance instance;
    private final InstantSource clock;

    public ScontrolCommand(Instance instance) {
        this(instance, InstantSource.system());
    }

    ScontrolCommand(Instance instance, InstantSource clock) {
        super(
                "scontrol",
                SYNOPSIS,
                "scontrol update JobId=12 TimeLimit+=30",
                List.of(
                        ONE_LINE,
                        DETAILS,
                        JSON,
                        QUIET,
                        Flag.plain("all", "").withShort('a'),
                        Flag.plain("future", "").withShort('F'),
                        Flag.plain("hide", "")));
        this.instance = instance;
        this.clock = clock;
    }

    @Override
    public String summary() {
        return "Show and change jobs, hosts and reservations, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        try {
            return carryOut(caller, arguments);
        } catch (Complaint complaint) {
            if (!arguments.has(QUIET)) {
                caller.printError(complaint.getMessage() + "\n");
            }
            return ExitStatus.FAILURE;
        }
    }

    private int carryOut(Caller caller, Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            throw new BadInputException(
                    "give a command, as in scontrol show job; scontrol --help lists them");
        }
        String typed = arguments.operands().getFirst();
        List<String> words = arguments.operands().subList(1, arguments.operands().size());
        Verb verb =
                Keyword.among(Verb.values(), each -> new Keyword(each.word, each.least), typed)
                        .orElseThrow(
                                () ->
                                        new Complaint(
                                                "invalid keyword: "
                                                        + Texts.shorten(typed)
                                                        + "\n"
                                                        + "scontrol --help lists those that Berth"
                                                        + " has."));
        if (words.isEmpty() && verb.compareTo(Verb.PING) < 0) {
            throw Complaint.tooFew(typed);
        }
        Supplier<JobControl> jobs = () -> new JobControl(instance.controller(caller));
        switch (verb) {
            case SHOW -> {
                return new Showing(caller, arguments, instance, clock.instant()).show(words);
            }
            case HOLD, HOLDU, UHOLD -> jobs.get().hold(words, true, verb != Verb.HOLD);
            case RELEASE -> jobs.get().hold(words, false, false);
            case REQUEUE -> jobs.get().requeue(words, false);
            case REQUEUE_HOLD -> jobs.get().requeue(words, true);
            case UPDATE -> update(caller, Assignment.parse(words));
            case CREATE -> reservations(caller).create(words);
            case DELETE -> reservations(caller).delete(words);
            case PING -> {
                return ping(caller);
            }
            case VERSION -> {
                return SlurmVersion.print(caller);
            }
            case HELP -> {
                return run(caller, List.of("--help"));
            }
        }
        return ExitStatus.DONE;
    }

    private void update(Caller caller, List<Assignment> assignments) {
        boolean namesJob =
                assignments.stream().anyMatch(each -> JobUpdate.SUBJECT.matches(each.key()));
        if (!namesJob
                && assignments.stream()
                        .anyMatch(each -> Reservations.SUBJECT.matches(each.key()))) {
            reservations(caller).update(assignments);
        } else if (namesJob) {
            JobUpdate update = new JobUpdate(assignments, clock.instant(), caller.timeZone());
            new JobControl(instance.controller(caller)).update(update);
        } else if (assignments.stream().anyMatch(each -> NodeUpdate.SUBJECT.matches(each.key()))) {
            NodeUpdate.run(instance.controller(caller), assignments);
        } else {
            throw new Complaint(
                    "No valid entity in update command\n"
                            + "Input line must include \"NodeName\" or \"JobId\". Partitions are"
                            + " changed in the cluster file.");
        }
    }

    private Reservations reservations(Caller caller) {
        return new Reservations(caller, instance.controller(caller), clock.instant());
    }

    private int ping(Caller caller) {
        String start = "Slurmctld(primary) at " + caller.hostName() + " is ";
        try {
            instance.controller(caller).cluster(List.of(caller.hostName()));
        } catch (CommandFailure | ControllerException failure) {
            caller.print(start + "DOWN\n");
            throw failure;
        }
        caller.print(start + "UP\n");
        return ExitStatus.DONE;
    }
}
