package dev.berth.cli.simulate;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.answer.Words;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.text.Texts;
import dev.berth.formats.traces.Traces;
import dev.berth.formats.traces.Workload;
import dev.berth.placement.view.ClusterView;
import dev.berth.placement.view.HostPlacement;
import dev.berth.placement.view.Placement;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code berth simulate}: a workload through the production scheduler, under a fake clock. */
public final class SimulateCommand extends FlaggedCommand {
    private static final Flag HTML =
            Flag.valued("html", "FILE", "Also write the report as a page with plots");
    private static final Flag REQUESTS =
            Flag.valued(
                    "requests", "FILE", "Write the first fill's requests, for berth place --jobs");
    private static final FlagParser PARSER =
            FlagParser.anyOrder(
                    List.of(
                            ClusterFiles.FLAG,
                            Variants.WITH,
                            Variants.INSTEAD,
                            Variants.SET,
                            Variants.POLICY,
                            Method.LOAD,
                            Method.FILL,
                            Method.SEEDS,
                            Method.FIRST,
                            CommonFlags.JSON,
                            HTML,
                            REQUESTS,
                            LiveInputs.FETCHED,
                            CommonFlags.HELP));

    public SimulateCommand() {
        super(
                PARSER,
                new Usage(
                        "berth simulate [TRACE] [FLAGS]",
                        "Replay a workload, and compare clusters, settings or policies",
                        "TRACE is sacct's output, berth jobs --json, Standard Workload Format, the"
                                + " Philly or Alibaba trace, or requests as for place --jobs; - is"
                                + " standard input. Without it, the instance's last 7 days are"
                                + " replayed; without --cluster, on the instance's hosts.",
                        "berth simulate examples/week.sacct --cluster examples/lab.yaml --with"
                                + " examples/more-gpus.yaml"));
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        if (arguments.operands().size() > 1) {
            throw new BadInputException(
                    Texts.quote(arguments.operands().get(1))
                            + " is a second trace; give one, and put --cluster before each cluster"
                            + " file");
        }
        Method method = Method.read(arguments);
        boolean needsCluster = !arguments.has(ClusterFiles.FLAG);
        boolean needsHistory = arguments.operands().isEmpty();
        if ((needsCluster || needsHistory) && !arguments.has(LiveInputs.FETCHED)) {
            return LiveInputs.run(caller, arguments, needsCluster, needsHistory);
        }
        caller.requireOwnProcess();
        Set<String> notes = new LinkedHashSet<>();
        List<Variant> variants = variants(caller, arguments, notes);
        simulate(
                caller,
                arguments,
                method.suitedTo(variants.getFirst().workload()),
                variants,
                notes);
        return ExitStatus.DONE;
    }

    private static List<Variant> variants(Caller caller, Arguments arguments, Set<String> notes) {
        boolean isLive = !arguments.has(ClusterFiles.FLAG);
        List<String> paths =
                isLive ? List.of(LiveInputs.CLUSTER) : arguments.values(ClusterFiles.FLAG);
        String name =
                isLive
                        ? "this cluster"
                        : paths.stream()
                                .map(Variants::shortName)
                                .collect(Collectors.joining(" + "));
        List<Variants.Named> clusters = Variants.read(caller, arguments, name, paths);
        Optional<String> path = arguments.operands().stream().findFirst();
        Source source =
                Source.of(
                        path.map(ClusterFiles::name).orElse("the instance's history"),
                        ClusterFiles.bytes(
                                caller, path.orElse(LiveInputs.HISTORY), Source.MAX_BYTES));
        Traces traces =
                new Traces(source, caller.timeZone(), flags -> BatchFlags.request(caller, flags));
        List<Variant> variants = new ArrayList<>();
        for (Variants.Named cluster : clusters) {
            // What runs on an instance now is in its history too.
            ClusterView view =
                    isLive ? cluster.inventory().view().emptied() : cluster.inventory().view();
            Workload workload = traces.on(Traces.Target.of(view.cluster()));
            notes.addAll(workload.notes());
            notes.addAll(cluster.inventory().notes());
            variants.add(new Variant(cluster.name(), view, workload));
        }
        return variants;
    }

    private static void simulate(
            Caller caller,
            Arguments arguments,
            Method method,
            List<Variant> variants,
            Set<String> notes) {
        Variant first = variants.getFirst();
        if (arguments.has(REQUESTS) && !method.fills()) {
            throw new BadInputException(
                    "--requests writes out a fill; add --fill=once or --fill=130%");
        }
        long timeless =
                first.workload().arrivals().stream().filter(job -> !Script.hasTimes(job)).count();
        if (!method.fills() && timeless > 0) {
            notes.add(Words.count(timeless, "job") + " left out: no arrival time or no length");
        }
        List<Script> scripts = method.scripts(first);
        Optional<OutputFile> page = output(caller, arguments, HTML);
        Optional<OutputFile> requests = output(caller, arguments, REQUESTS);
        List<List<Result>> results = new Runs(caller).play(variants, scripts, requests.isPresent());
        Comparison comparison =
                new Comparison(
                        first.workload().name(),
                        method.words(),
                        method.fills(),
                        List.copyOf(notes),
                        IntStream.range(0, variants.size())
                                .mapToObj(
                                        at ->
                                                new Comparison.Column(
                                                        variants.get(at).name(), results.get(at)))
                                .toList());
        page.ifPresent(file -> file.write(Page.write(comparison)));
        requests.ifPresent(
                file ->
                        file.write(
                                requestLines(
                                        first, scripts.getFirst(), results.getFirst().getFirst())));
        caller.print(
                arguments.has(CommonFlags.JSON)
                        ? ComparisonJson.write(comparison) + "\n"
                        : caller.screen().fit(comparison.text(caller.screen())));
    }

    private static Optional<OutputFile> output(Caller caller, Arguments arguments, Flag flag) {
        Optional<String> path = arguments.value(flag);
        boolean isTaken =
                Stream.concat(
                                arguments.operands().stream(),
                                arguments.matches().stream()
                                        .filter(match -> !match.is(flag))
                                        .map(Match::value))
                        .anyMatch(other -> path.equals(Optional.of(other)));
        if (isTaken) {
            throw new BadInputException(
                    flag.dashed()
                            + " would write over "
                            + Texts.quote(path.orElseThrow())
                            + "; name another file");
        }
        return path.map(name -> OutputFile.tried(caller, name));
    }

    /** Each line ends in a comment that says where the job went. */
    private static String requestLines(Variant variant, Script script, Result result) {
        StringBuilder lines = new StringBuilder();
        for (int at = 0; at < script.jobs().size(); at++) {
            Placement placement = result.placements().get(at);
            lines.append(Refusals.flags(variant.workload().arrivals().get(script.jobs().get(at))))
                    .append("  # ")
                    .append(
                            placement == null
                                    ? "not placed"
                                    : placement.hosts().stream()
                                            .map(SimulateCommand::where)
                                            .collect(Collectors.joining("; ")))
                    .append('\n');
        }
        return lines.toString();
    }

    private static String where(HostPlacement part) {
        return (part.host()
                        + " cpus "
                        + part.resources().cpus()
                        + " "
                        + String.join(",", part.resources().deviceNames()))
                .strip();
    }
}
