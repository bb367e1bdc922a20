package dev.berth.cli.project;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.project.PolicyDraft;
import dev.berth.formats.project.PolicyNames;
import dev.berth.formats.text.Durations;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Screen;
import dev.berth.formats.text.Table;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Setting;
import dev.berth.scheduler.policy.Quality;

import tools.jackson.core.JsonGenerator;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** {@code berth qos}. */
public final class QosCommand extends FlaggedCommand {
    private static final Flag PRIORITY =
            Flag.valued("priority", "MINUTES", "Its head start in the queue; may be negative");
    private static final Flag PREEMPTIBLE =
            Flag.plain("preemptible", "Its jobs give way to those of a higher priority")
                    .withAlias("preemptable");
    private static final Flag NOT_PREEMPTIBLE =
            Flag.plain("no-preemptible", "Its jobs never give way, as at first")
                    .withAlias("not-preemptible");
    private static final Flag MAX_TIME =
            Flag.valued("max-time", "TIME", "The longest time limit, or unlimited")
                    .withAlias("max-wall")
                    .withAlias("time");
    private static final List<Flag> EDITS =
            List.of(PRIORITY, PREEMPTIBLE, NOT_PREEMPTIBLE, MAX_TIME);
    private static final Map<String, String> SYNONYMS =
            Map.of(
                    "ls", "list", "show", "list", "add", "set", "create", "set", "modify", "set",
                    "update", "set", "delete", "remove", "rm", "remove");

    private final Instance instance;

    public QosCommand(Instance instance) {
        super(
                FlagParser.anyOrder(
                        Stream.concat(EDITS.stream(), Stream.of(CommonFlags.JSON, CommonFlags.HELP))
                                .toList()),
                new Usage(
                        "berth qos list | set NAME [FLAGS] | remove NAME",
                        "Show and change qualities of service",
                        "Only an administrator changes them. A job chooses one with --qos.",
                        "berth qos set scavenger --priority=-1440 --preemptible"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        String verb = PolicyEdits.verb(arguments, List.of("list", "set", "remove"), SYNONYMS);
        PolicyEdits.allowOnly(arguments, verb, verb.equals("set") ? EDITS : List.of());
        boolean all = verb.equals("list") && arguments.operands().size() < 2;
        String name = all ? "" : PolicyEdits.operand(arguments, "berth qos " + verb + " urgent");
        ControllerClient controller = instance.controller(caller);
        PolicyDraft policy =
                switch (verb) {
                    case "set" ->
                            PolicyEdits.apply(
                                    controller,
                                    draft ->
                                            draft.put(
                                                    edited(
                                                            arguments,
                                                            draft.qualities()
                                                                    .getOrDefault(
                                                                            name,
                                                                            Quality.plain(
                                                                                    PolicyNames
                                                                                            .name(
                                                                                                    name))))));
                    case "remove" ->
                            PolicyEdits.apply(controller, draft -> draft.removeQuality(name));
                    default -> PolicyEdits.draft(controller);
                };
        Set<String> names = new TreeSet<>(policy.qualities().keySet());
        names.add(Quality.NORMAL);
        List<Quality> shown =
                (all || verb.equals("remove") ? names : Set.of(name))
                        .stream().map(policy::quality).toList();
        if (arguments.has(PREEMPTIBLE) && !Setting.PREEMPTION.in(controller.settings())) {
            PolicyEdits.note(
                    caller,
                    "nothing is preempted until the cluster file's settings have preemption: true");
        }
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? JsonWriter.list("qos", shown, QosCommand::write) + "\n"
                        : table(shown, caller.screen()));
        return ExitStatus.DONE;
    }

    private static Quality edited(Arguments arguments, Quality before) {
        if (arguments.has(PREEMPTIBLE) && arguments.has(NOT_PREEMPTIBLE)) {
            throw new BadInputException("give --preemptible or --no-preemptible, not both");
        }
        return new Quality(
                before.name(),
                arguments
                        .value(
                                PRIORITY,
                                text -> Numbers.parse(text, -Integer.MAX_VALUE, Integer.MAX_VALUE))
                        .orElse(before.priority()),
                arguments.has(PREEMPTIBLE)
                        || (before.preemptible() && !arguments.has(NOT_PREEMPTIBLE)),
                arguments.value(MAX_TIME, Durations::parseLimit).orElse(before.maxTime()));
    }

    static String table(List<Quality> qualities, Screen screen) {
        Table table = new Table("QOS", "PRIORITY", "PREEMPTIBLE", "MAX TIME");
        qualities.forEach(
                quality ->
                        table.row(
                                quality.name(),
                                Integer.toString(quality.priority()),
                                quality.preemptible() ? "yes" : "no",
                                quality.maxTime().map(Durations::print).orElse("unlimited")));
        return table.render(screen);
    }

    static void write(JsonGenerator json, Quality quality) {
        json.writeStringProperty("name", quality.name());
        json.writeNumberProperty("priority", quality.priority());
        json.writeBooleanProperty("preemptible", quality.preemptible());
        ProjectReport.writeLimit(
                json, "max_time_seconds", quality.maxTime().map(Duration::toSeconds).orElse(0L));
    }
}
