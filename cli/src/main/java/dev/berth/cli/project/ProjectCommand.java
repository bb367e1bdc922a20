package dev.berth.cli.project;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.project.PolicyDraft;
import dev.berth.formats.project.PolicyNames;
import dev.berth.formats.project.SacctmgrDump;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.protocol.ControllerClient;
import dev.berth.scheduler.Input;
import dev.berth.scheduler.policy.Project;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** {@code berth project}. */
public final class ProjectCommand extends FlaggedCommand {
    private static final Flag DRY_RUN =
            Flag.plain("dry-run", "With import: say what would change, and change nothing");
    private static final List<String> VERBS =
            List.of("list", "show", "create", "set", "remove", "import");
    private static final Map<String, String> SYNONYMS =
            Map.of(
                    "ls", "list", "add", "create", "modify", "set", "update", "set", "edit", "set",
                    "delete", "remove", "rm", "remove", "load", "import");

    private final Instance instance;

    public ProjectCommand(Instance instance) {
        super(
                FlagParser.anyOrder(
                        Stream.concat(
                                        ProjectFlags.ALL.stream(),
                                        Stream.of(DRY_RUN, CommonFlags.JSON, CommonFlags.HELP))
                                .toList()),
                new Usage(
                        "berth project list | show NAME | create NAME [FLAGS] | set NAME FLAGS |"
                                + " remove NAME | import FILE",
                        "Show and change projects: members, quotas and permissions",
                        "Only an administrator changes them. FILE is what `sacctmgr dump` writes.",
                        "berth project create vision --members=ana,bo --gpus=8\n"
                            + "berth project set course --restricted --grant=Component.GPU_T4"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        String verb = PolicyEdits.verb(arguments, VERBS, SYNONYMS);
        boolean edits = verb.equals("create") || verb.equals("set");
        PolicyEdits.allowOnly(
                arguments,
                verb,
                edits ? ProjectFlags.ALL : verb.equals("import") ? List.of(DRY_RUN) : List.of());
        if (verb.equals("list") && arguments.operands().size() < 2) {
            list(caller, arguments);
            return ExitStatus.DONE;
        }
        String name =
                PolicyEdits.operand(
                        arguments,
                        "berth project "
                                + verb
                                + (verb.equals("import") ? " cluster.cfg" : " vision"));
        ControllerClient controller = instance.controller(caller);
        switch (verb) {
            case "import" -> importDump(caller, arguments, controller, name);
            case "create", "set" ->
                    show(
                            caller,
                            arguments,
                            controller,
                            edit(caller, arguments, controller, name, verb.equals("create")));
            case "remove" -> {
                var _ = PolicyEdits.apply(controller, draft -> draft.removeProject(name));
                caller.print(
                        arguments.has(CommonFlags.JSON)
                                ? JsonWriter.object(
                                                json -> json.writeStringProperty("removed", name))
                                        + "\n"
                                : "Removed project " + name + ".\n");
            }
            default ->
                    show(
                            caller,
                            arguments,
                            controller,
                            PolicyEdits.draft(controller).project(name));
        }
        return ExitStatus.DONE;
    }

    private void list(Caller caller, Arguments arguments) {
        ControllerClient controller = instance.controller(caller);
        List<Project> projects = controller.policy().show().projects();
        ProjectReport report = new ProjectReport(controller);
        if (arguments.has(CommonFlags.JSON)) {
            caller.print(JsonWriter.list("projects", projects, report::write) + "\n");
        } else if (projects.isEmpty()) {
            caller.show(
                    "No project is defined, so a job may name any. `berth project create NAME`"
                            + " makes one.\n");
        } else {
            caller.print(report.table(projects, caller.screen()));
        }
    }

    private static void show(
            Caller caller, Arguments arguments, ControllerClient controller, Project project) {
        ProjectReport report = new ProjectReport(controller);
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? JsonWriter.object(json -> report.write(json, project)) + "\n"
                        : report.text(project, caller.screen()));
    }

    private static Project edit(
            Caller caller,
            Arguments arguments,
            ControllerClient controller,
            String name,
            boolean creates) {
        if (!creates && ProjectFlags.ALL.stream().noneMatch(arguments::has)) {
            throw new BadInputException(
                    "say what to change, as in --members=ana or --gpus=8; see --help");
        }
        Project project =
                PolicyEdits.apply(
                                controller,
                                draft -> {
                                    if (creates && draft.projects().containsKey(name)) {
                                        throw new BadInputException(
                                                "project "
                                                        + name
                                                        + " exists; change it with `berth project"
                                                        + " set "
                                                        + name
                                                        + "`");
                                    }
                                    draft.put(
                                            ProjectFlags.apply(
                                                    arguments,
                                                    creates
                                                            ? Project.open(PolicyNames.name(name))
                                                            : draft.project(name),
                                                    draft));
                                })
                        .project(name);
        List<String> granted = ProjectFlags.granted(arguments);
        if (!granted.isEmpty() && !project.restricted()) {
            PolicyEdits.note(
                    caller,
                    name
                            + " may do everything anyway; its permissions count once it is"
                            + " --restricted");
        }
        for (String permission : granted) {
            int cut = permission.indexOf('_');
            if (cut > 0
                    && controller.cluster().hosts().stream()
                            .flatMap(host -> host.host().hardware().devices().stream())
                            .noneMatch(
                                    device -> device.matchesType(permission.substring(cut + 1)))) {
                PolicyEdits.note(
                        caller,
                        Texts.quote(permission)
                                + " matches no device here; `berth inventory` lists the models");
            }
        }
        return project;
    }

    private static void importDump(
            Caller caller, Arguments arguments, ControllerClient controller, String path) {
        byte[] content = ClusterFiles.bytes(caller, path, SacctmgrDump.MAX_BYTES);
        List<String> notes = new ArrayList<>();
        Consumer<PolicyDraft> edit =
                draft -> notes.addAll(SacctmgrDump.read(content, ClusterFiles.name(path), draft));
        boolean dry = arguments.has(DRY_RUN);
        PolicyDraft draft =
                dry ? PolicyEdits.draft(controller) : PolicyEdits.apply(controller, edit);
        if (dry) {
            edit.accept(draft);
        }
        Input.SetPolicy change = draft.change();
        if (arguments.has(CommonFlags.JSON)) {
            caller.print(
                    JsonWriter.object(
                                    json -> {
                                        json.writeBooleanProperty("dry_run", dry);
                                        JsonWriter.objects(
                                                json,
                                                "projects",
                                                change.projects(),
                                                project ->
                                                        ProjectReport.writeDefinition(
                                                                json, project));
                                        JsonWriter.objects(
                                                json,
                                                "qos",
                                                change.qualities(),
                                                quality -> QosCommand.write(json, quality));
                                        JsonWriter.strings(json, "notes", notes);
                                    })
                            + "\n");
            return;
        }
        notes.forEach(note -> PolicyEdits.note(caller, note));
        int count = change.projects().size();
        caller.print(
                (count == 0
                                ? ""
                                : new ProjectReport(controller)
                                                .table(change.projects(), caller.screen())
                                        + "\n")
                        + (change.qualities().isEmpty()
                                ? ""
                                : QosCommand.table(change.qualities(), caller.screen()) + "\n")
                        + (dry ? "Would add or change " : "Added or changed ")
                        + count
                        + (count == 1 ? " project and " : " projects and ")
                        + change.qualities().size()
                        + " QOS.\n");
    }
}
