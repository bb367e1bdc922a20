package dev.berth.cli.lease;

import dev.berth.cli.command.BatchFlags;
import dev.berth.cli.command.Caller;
import dev.berth.cli.command.Command;
import dev.berth.cli.command.CommonFlags;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.FlaggedCommand;
import dev.berth.cli.place.ClusterFiles;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.lease.LeaseFile;
import dev.berth.formats.lease.LeaseFlags;
import dev.berth.formats.slurm.RequestFlags;
import dev.berth.scheduler.lease.LeasePart;
import dev.berth.scheduler.lease.LeaseSpec;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A command that is given a lease's description: groups of flags with ':' between them, or a file.
 */
abstract class DescribingCommand implements Command {
    private static final Flag FILE =
            Flag.valued(
                    "file",
                    "FILE",
                    "Take the lease from this YAML or JSON file; - is standard input");

    private final FlagParser parser;
    private final FlaggedCommand.Usage usage;

    DescribingCommand(List<Flag> own, FlaggedCommand.Usage usage) {
        this.usage = usage;
        parser =
                FlagParser.anyOrder(
                        Stream.of(
                                        List.of(
                                                LeaseFlags.TIME,
                                                LeaseFlags.START,
                                                LeaseFlags.WITHIN),
                                        own,
                                        List.of(
                                                LeaseFlags.DEVICE,
                                                FILE,
                                                LeaseFlags.ACCOUNT,
                                                CommonFlags.JSON,
                                                CommonFlags.HELP),
                                        RequestFlags.FLAGS)
                                .flatMap(List::stream)
                                .toList());
    }

    /** {@code flags} are those of all the groups. The description is read when it is asked for. */
    abstract int run(Caller caller, Arguments flags, Supplier<LeaseSpec> description);

    @Override
    public final String summary() {
        return usage.summary();
    }

    @Override
    public final int run(Caller caller, List<String> words) {
        List<Arguments> groups = LeaseFlags.groups(parser, words);
        Arguments flags = LeaseFlags.together(groups);
        if (flags.has(CommonFlags.HELP)) {
            caller.show(
                    parser.help(
                            usage.synopsis(),
                            usage.summary() + ". " + usage.details(),
                            usage.example()));
            return ExitStatus.DONE;
        }
        return run(caller, flags, () -> spec(caller, groups, flags));
    }

    private static LeaseSpec spec(Caller caller, List<Arguments> groups, Arguments flags) {
        Instant now = Instant.now();
        Optional<String> name = flags.operands().stream().findFirst().map(LeaseFlags::name);
        List<LeasePart> parts =
                groups.stream()
                        .flatMap(
                                group ->
                                        LeaseFlags.parts(group, BatchFlags.request(caller, group))
                                                .stream())
                        .toList();
        if (!flags.has(FILE)) {
            return LeaseFlags.spec(name.orElse(""), parts, flags, now, caller.timeZone());
        }
        if (parts.size() > 1 || !parts.getFirst().request().clauses().isEmpty()) {
            throw new BadInputException(
                    "with --file the hardware is in the file; put these flags under a node's"
                            + " flags");
        }
        String path = flags.value(FILE).orElseThrow();
        LeaseFile file =
                LeaseFile.read(
                        ClusterFiles.bytes(caller, path, LeaseFile.MAX_BYTES),
                        ClusterFiles.name(path),
                        now,
                        caller.timeZone());
        return LeaseFlags.spec(
                name.orElse(file.name()),
                file.parts(),
                flags.over(file.flags()),
                now,
                caller.timeZone());
    }
}
