package dev.berth.cli.status;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.host.HostUse;
import dev.berth.formats.slurm.report.LeasedHosts;
import dev.berth.formats.text.HostLists;
import dev.berth.formats.text.Texts;
import dev.berth.formats.tree.JsonWriter;
import dev.berth.placement.view.ClusterView;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.JobQuery;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** {@code berth hosts}: what is free, who holds the rest, and what is out of service. */
public final class HostsCommand extends FlaggedCommand {
    private static final FlagParser PARSER =
            FlagParser.anyOrder(List.of(CommonFlags.JSON, CommonFlags.HELP));

    private final Instance instance;

    public HostsCommand(Instance instance) {
        super(
                PARSER,
                new Usage(
                        "berth hosts [FLAGS] [HOSTS...]",
                        "Show what is free on each host, and who holds the rest",
                        "Hosts that are alike share a row, whose figures are their sums.",
                        "berth hosts 'gpu[01-04]'"));
        this.instance = instance;
    }

    @Override
    protected int run(Caller caller, Arguments arguments) {
        Set<String> names = new LinkedHashSet<>();
        arguments.operands().forEach(list -> names.addAll(HostLists.expand(list)));
        ControllerClient controller = instance.controller(caller);
        ClusterView cluster = controller.cluster();
        for (String name : names) {
            if (!cluster.contains(name)) {
                throw new BadInputException(
                        "no host is named " + Texts.quote(name) + "; `berth hosts` lists them");
            }
        }
        List<HostUse> hosts =
                new ArrayList<>(
                        HostUse.of(
                                cluster,
                                controller.jobs(JobQuery.ACTIVE).jobs(),
                                new LeasedHosts(controller.leases().current())));
        hosts.removeIf(host -> !names.isEmpty() && !names.contains(host.view().name()));
        HostEnforcement enforcement =
                new HostEnforcement(cluster.cluster(), controller.hosts().enforcement());
        if (arguments.has(CommonFlags.JSON)) {
            caller.print(JsonWriter.list("hosts", hosts, enforcement::write) + "\n");
        } else {
            caller.print(
                    hosts.isEmpty()
                            ? "There are no hosts.\n"
                            : HostsText.write(hosts, caller.screen())
                                    + caller.screen().fit(enforcement.text(hosts)));
        }
        return ExitStatus.DONE;
    }
}
