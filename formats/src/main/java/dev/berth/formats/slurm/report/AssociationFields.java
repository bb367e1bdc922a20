package dev.berth.formats.slurm.report;

import java.util.Map;
import java.util.function.Function;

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
                    .add("EffectvUsage", fixed("EffectvUsage", 13, "0.000000"))
                    .add("FairShare", fixed("FairShare", 10, "1.000000"))
                    .add("GrpTRESMins", fixed("GrpTRESMins", 30, ""))
                    .add("LevelFS", fixed("LevelFS", 10, "inf"))
                    .add("NormShares", fixed("NormShares", 11, "1.000000"))
                    .add("NormUsage", fixed("NormUsage", 11, "0.000000"))
                    .add("Partition", fixed("Partition", 12, ""))
                    .add("RawShares", fixed("RawShares", 10, "1"))
                    .add("RawUsage", fixed("RawUsage", 11, "0"))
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
                        .add("DefaultAccount", fixed("Def Acct", 10, Association.DEFAULT_ACCOUNT))
                        .add("DefaultQOS", fixed("Def QOS", 9, Association.DEFAULT_QOS))
                        .add("Description", Field.sized("Descr", 20, name))
                        .add("Fairshare Share", fixed("Share", 9, "1"))
                        .add("GraceTime", fixed("GraceTime", 10, "00:00:00"))
                        .add("Name", Field.sized("Name", 10, name))
                        .add("Organization", Field.sized("Org", 20, Association::account))
                        .add("ParentName", fixed("Par Name", 10, ""))
                        .add("Priority", fixed("Priority", 10, "0"))
                        .add("QOS QOSLevel", Field.sized("QOS", 20, Association::qos))
                        .add("UsageFactor", fixed("UsageFactor", 11, "1.000000"))
                        .add("User", Field.sized("User", 10, Association::user));
        for (String limit : LIMITS.split(" ", -1)) {
            String[] parts = limit.split(":", -1);
            fields.add(
                    parts[0] + " " + SYNONYMS.getOrDefault(parts[0], parts[0]),
                    fixed(parts[0], Integer.parseInt(parts[1]), ""));
        }
        return fields;
    }

    private static Field<Association> fixed(String heading, int width, String text) {
        return Field.sized(heading, width, _ -> text);
    }
}
