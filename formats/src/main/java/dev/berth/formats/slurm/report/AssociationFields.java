package dev.berth.formats.slurm.report;

import dev.berth.formats.text.Durations;
import dev.berth.scheduler.policy.Project;
import dev.berth.scheduler.policy.Quality;

import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fields of sacctmgr and sshare. A limit that is not set is blank. */
public final class AssociationFields {
    private static final String LIMITS =
            "GrpJobs:7 GrpNodes:8 GrpCPUs:8 GrpMem:7 GrpTRES:13 GrpSubmit:9 GrpWall:11"
                + " GrpTRESMins:13 GrpTRESRunMins:13 MaxJobs:7 MaxNodes:8 MaxCPUs:8 MaxCPUMins:11"
                + " MaxTRES:13 MaxTRESPerNode:14 MaxSubmit:9 MaxWall:11 MaxTRESMins:13 MaxTRESPU:13"
                + " MaxJobsPU:9 MaxSubmitPU:11 MaxTRESPA:13 MaxJobsPA:9 MaxSubmitPA:11 MinTRES:13"
                + " Partition:10 Preempt:10 Flags:40";

    /** The long names of limits, and the headings that they share with the short ones. */
    private static final Map<String, String> SYNONYMS =
            Map.of(
                    "GrpSubmit", "GrpSubmitJobs",
                    "MaxSubmit", "MaxSubmitJobs",
                    "MaxTRES", "MaxTRESPerJob",
                    "MaxWall", "MaxWallDurationPerJob",
                    "MaxTRESPU", "MaxTRESPerUser",
                    "MaxJobsPU", "MaxJobsPerUser",
                    "MaxSubmitPU", "MaxSubmitJobsPerUser",
                    "MaxTRESPA", "MaxTRESPerAccount",
                    "MaxJobsPA", "MaxJobsPerAccount");

    public static final FieldTable<Association> SHARES =
            new FieldTable<Association>()
                    .add("Account", Field.sized("Account", -20, Association::account))
                    .add("Cluster", fixed("Cluster", 10, ReportContext.CLUSTER))
                    .add(
                            "EffectvUsage",
                            Field.sized(
                                    "EffectvUsage", 13, row -> fraction(row.share().usedOfPeers())))
                    .add(
                            "FairShare",
                            Field.sized(
                                    "FairShare",
                                    10,
                                    row ->
                                            row.share().factor().isPresent()
                                                    ? fraction(row.share().factor().getAsDouble())
                                                    : ""))
                    .add("GrpTRESMins", fixed("GrpTRESMins", 30, ""))
                    .add(
                            "LevelFS",
                            Field.sized(
                                    "LevelFS",
                                    10,
                                    row ->
                                            row.share().usedOfPeers() > 0
                                                    ? fraction(
                                                            row.share().part()
                                                                    / row.share().usedOfPeers())
                                                    : "inf"))
                    .add(
                            "NormShares",
                            Field.sized("NormShares", 11, row -> fraction(row.share().part())))
                    .add(
                            "NormUsage",
                            Field.sized("NormUsage", 11, row -> fraction(row.share().usedOfAll())))
                    .add("Partition", fixed("Partition", 12, ""))
                    .add("RawShares", Field.sized("RawShares", 10, row -> shares(row)))
                    .add(
                            "RawUsage",
                            Field.sized(
                                    "RawUsage",
                                    11,
                                    row -> Long.toString(Math.round(row.share().used()))))
                    .add("TRESRunMins", fixed("TRESRunMins", 30, ""))
                    .add("User", Field.sized("User", 10, Association::user));

    private AssociationFields() {}

    /** sacctmgr's fields, in which {@code Name} is that of the kind of thing listed. */
    public static FieldTable<Association> managed(Function<Association, String> name) {
        FieldTable<Association> fields =
                new FieldTable<Association>()
                        .add("Account Acct", Field.sized("Account", 10, Association::account))
                        .add("AdminLevel", fixed("Admin", 9, "None"))
                        .add("Cluster", fixed("Cluster", 10, ReportContext.CLUSTER))
                        .add(
                                "DefaultAccount",
                                Field.sized("Def Acct", 10, Association::defaultAccount))
                        .add("DefaultQOS", fixed("Def QOS", 9, Association.DEFAULT_QOS))
                        .add("Description", Field.sized("Descr", 20, name))
                        .add("Fairshare Share", Field.sized("Share", 9, row -> shares(row)))
                        .add("GraceTime", fixed("GraceTime", 10, "00:00:00"))
                        .add("Name", Field.sized("Name", 10, name))
                        .add("Organization", Field.sized("Org", 20, Association::account))
                        .add("ParentName", fixed("Par Name", 10, ""))
                        .add(
                                "Priority",
                                Field.sized(
                                        "Priority",
                                        10,
                                        row ->
                                                row.quality()
                                                        .map(
                                                                quality ->
                                                                        Integer.toString(
                                                                                quality.priority()))
                                                        .orElse("")))
                        .add(
                                "QOS QOSLevel",
                                Field.sized("QOS", 20, row -> String.join(",", row.qualities())))
                        .add(
                                "PreemptMode",
                                Field.sized(
                                        "PreemptMode",
                                        11,
                                        row ->
                                                row.quality()
                                                        .map(
                                                                quality ->
                                                                        quality.preemptible()
                                                                                ? "requeue"
                                                                                : "off")
                                                        .orElse("")))
                        .add("UsageFactor", fixed("UsageFactor", 11, "1.000000"))
                        .add("User", Field.sized("User", 10, Association::user));
        for (String limit : LIMITS.split(" ", -1)) {
            String[] parts = limit.split(":", -1);
            fields.add(
                    parts[0] + " " + SYNONYMS.getOrDefault(parts[0], parts[0]),
                    Field.sized(parts[0], Integer.parseInt(parts[1]), row -> limit(parts[0], row)));
        }
        return fields;
    }

    /** As in Slurm, a project's limits stand on its own row and not on its users'. */
    private static String limit(String name, Association row) {
        Project.Quota quota = row.isOfUser() ? Project.Quota.NONE : row.project().quota();
        return switch (name) {
            case "GrpJobs" -> count("", quota.jobs());
            case "GrpCPUs" -> count("", quota.cpus());
            case "GrpTRES" ->
                    Stream.of(count("cpu=", quota.cpus()), count("gres/gpu=", quota.gpus()))
                            .filter(entry -> !entry.isEmpty())
                            .collect(Collectors.joining(","));
            case "MaxWall" ->
                    row.quality().flatMap(Quality::maxTime).map(Durations::printSacct).orElse("");
            default -> "";
        };
    }

    private static String count(String prefix, int limit) {
        return limit == 0 ? "" : prefix + limit;
    }

    private static String shares(Association row) {
        return Integer.toString(row.isOfUser() ? 1 : row.project().shares());
    }

    private static String fraction(double value) {
        return String.format(Locale.ROOT, "%.6f", value);
    }

    private static Field<Association> fixed(String heading, int width, String text) {
        return Field.sized(heading, width, _ -> text);
    }
}
