package dev.berth.cli.slurm;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.ExitStatus;
import dev.berth.cli.command.Instance;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.Association;
import dev.berth.formats.slurm.report.AssociationFields;
import dev.berth.formats.slurm.report.Associations;
import dev.berth.formats.slurm.report.Layout;
import dev.berth.formats.slurm.report.ReportContext;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The listings of Slurm's {@code sacctmgr}. It changes nothing. */
public final class SacctmgrCommand extends ReportCommand {
    private static final Flag WITH_ASSOCIATIONS =
            Flag.plain("associations", "Add the fields of associations").withShort('s');

    private static final List<Keyword> LISTS =
            List.of(new Keyword("list", 1), new Keyword("show", 3));
    private static final Set<String> CHANGES =
            Set.of(
                    "add",
                    "archive",
                    "clear",
                    "create",
                    "delete",
                    "load",
                    "modify",
                    "reconfigure",
                    "remove",
                    "update");
    private static final Keyword FORMAT = new Keyword("format", 1);
    private static final Keyword WITH_ASSOC = new Keyword("withassociations", 5);
    private static final Keyword NAMES = new Keyword("names", 1);

    /** These add or hide rows and limits of kinds that there are none of. */
    private static final Set<String> HARMLESS =
            Set.of(
                    "where",
                    "tree",
                    "withcoord",
                    "withdeleted",
                    "withsubaccounts",
                    "wolimits",
                    "wopinfo",
                    "woplimits");

    private static final String ASSOCIATION_FIELDS =
            "Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,"
                + "MaxWall,MaxTRESMins,QOS,DefaultQOS";

    /** What can be listed. The fields that follow the standard ones come with {@code withassoc}. */
    private enum Entity {
        ACCOUNT(
                "accounts",
                3,
                "Account,Description,Organization",
                ",Cluster,ParentName,User," + ASSOCIATION_FIELDS),
        ASSOCIATION(
                "associations",
                2,
                "Cluster,Account,User,Partition," + ASSOCIATION_FIELDS + ",GrpTRESRunMins",
                ""),
        CLUSTER(
                "clusters",
                2,
                "Cluster,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS",
                ""),
        QOS(
                "qos",
                1,
                "Name,Priority,GraceTime,Preempt,PreemptMode,Flags,UsageFactor,GrpTRES,GrpJobs,MaxTRES,MaxWall,MaxTRESPU,MaxJobsPU,MaxSubmitPU",
                ""),
        USER(
                "users",
                1,
                "User,DefaultAccount,AdminLevel",
                ",Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS");

        private final String word;
        private final int least;
        private final String standard;
        private final String associated;

        Entity(String word, int least, String standard, String associated) {
            this.word = word;
            this.least = least;
            this.standard = standard;
            this.associated = associated;
        }

        static Optional<Entity> named(String typed) {
            return Keyword.among(values(), entity -> new Keyword(entity.word, entity.least), typed);
        }

        String nameOf(Association row) {
            return switch (this) {
                case ACCOUNT, ASSOCIATION -> row.account();
                case CLUSTER -> ReportContext.CLUSTER;
                case QOS -> String.join(",", row.qualities());
                case USER -> row.user();
            };
        }

        /** As with {@code --clusters}, every cluster's name means this one. */
        Predicate<Association> among(String names) {
            Set<String> wanted = items(List.of(names));
            return row ->
                    this == CLUSTER
                            || (this == QOS
                                    ? row.qualities().stream()
                                            .anyMatch(name -> passes(wanted, name))
                                    : passes(wanted, nameOf(row)));
        }

        /** Without their associations, a user or an account is listed once. */
        Stream<Association> rows(
                Associations all,
                Set<String> asked,
                Predicate<Association> filter,
                boolean associated) {
            Set<String> seen = new HashSet<>();
            Stream<Association> rows =
                    switch (this) {
                        case ACCOUNT, ASSOCIATION -> all.rows(asked).stream();
                        case CLUSTER -> Stream.of(all.cluster());
                        case QOS -> all.qualities().stream();
                        case USER ->
                                all.rows(asked).stream()
                                        .filter(Association::isOfUser)
                                        .sorted(Comparator.comparing(Association::user));
                    };
            return rows.filter(filter)
                    .filter(row -> associated || this == ASSOCIATION || seen.add(nameOf(row)));
        }
    }

    private final Instance instance;

    public SacctmgrCommand(Instance instance) {
        super(
                "sacctmgr",
                "show user|assoc|account|qos|cluster [NAME] [where KEY=VALUE...] [format=FIELDS]",
                "sacctmgr -nP show assoc where user=$USER format=account,qos",
                List.of(
                        WITH_ASSOCIATIONS,
                        Delimiters.PARSABLE,
                        Delimiters.PARSABLE2,
                        Delimiters.NO_HEADER,
                        Flag.plain("immediate", "").withShort('i'),
                        Flag.plain("quiet", "").withShort('Q'),
                        Flag.plain("readonly", "").withShort('r')));
        this.instance = instance;
    }

    @Override
    public String summary() {
        return "List users, accounts and their associations, as Slurm does";
    }

    @Override
    int report(Caller caller, Arguments arguments) {
        List<String> words = arguments.operands();
        Entity entity = entity(words);
        boolean associated = arguments.has(WITH_ASSOCIATIONS);
        List<String> formats = new ArrayList<>();
        List<String> names = new ArrayList<>();
        List<String> accounts = new ArrayList<>();
        Predicate<Association> filter = _ -> true;
        for (String word : words.subList(2, words.size())) {
            String[] parts = word.split("=", 2);
            if (parts.length == 1) {
                if (WITH_ASSOC.matches(word)) {
                    associated = true;
                } else if (word.equalsIgnoreCase("onlydefaults")) {
                    filter = filter.and(row -> row.account().equals(row.defaultAccount()));
                } else if (!HARMLESS.contains(word.toLowerCase(Locale.ROOT))) {
                    names.add(word);
                }
            } else if (FORMAT.matches(parts[0])) {
                formats.add(parts[1]);
            } else if (NAMES.matches(parts[0])) {
                names.add(parts[1]);
            } else {
                Entity subject =
                        Entity.named(parts[0])
                                .orElseThrow(
                                        () ->
                                                new BadInputException(
                                                        "Unknown condition: "
                                                                + Texts.shorten(word)
                                                                + "\n"
                                                                + "The conditions are user=,"
                                                                + " account=, qos=, cluster= and"
                                                                + " name=."));
                filter = filter.and(subject.among(parts[1]));
                if (subject == Entity.ACCOUNT) {
                    accounts.add(parts[1]);
                }
            }
        }
        if (entity == Entity.ACCOUNT) {
            accounts.addAll(names);
        }
        Layout<Association> layout =
                AssociationFields.managed(entity::nameOf)
                        .accounting(
                                formats.isEmpty()
                                        ? entity.standard + (associated ? entity.associated : "")
                                        : String.join(",", formats));
        Delimiters.print(
                caller,
                arguments,
                layout,
                entity.rows(
                                SshareCommand.associations(instance.controller(caller)),
                                items(accounts),
                                filter.and(entity.among(String.join(",", names))),
                                associated)
                        .toList());
        return ExitStatus.DONE;
    }

    private static Entity entity(List<String> words) {
        String verb = words.isEmpty() ? "" : words.getFirst();
        if (CHANGES.contains(verb.toLowerCase(Locale.ROOT))) {
            throw new BadInputException(
                    "Berth's sacctmgr only lists, so "
                            + Texts.quote(verb)
                            + " changed nothing.\n"
                            + "Use `berth project` and `berth qos`; `berth project import FILE`"
                            + " loads a dump.");
        }
        Optional<Entity> entity =
                words.size() > 1 && LISTS.stream().anyMatch(list -> list.matches(verb))
                        ? Entity.named(words.get(1))
                        : Optional.empty();
        return entity.orElseThrow(
                () ->
                        new BadInputException(
                                "No valid entity in list command\n"
                                    + "Write show and then user, assoc, account, qos or cluster."));
    }
}
