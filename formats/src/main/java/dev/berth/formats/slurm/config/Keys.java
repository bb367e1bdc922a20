package dev.berth.formats.slurm.config;

import dev.berth.formats.text.Spelling;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The keys of Slurm's files, to tell a slip or a wrapped line from a key that is not needed. */
final class Keys {
    static final List<String> NODE =
            words(
                    """
                    NodeName NodeHostname NodeAddr BcastAddr Boards CoreSpecCount CoresPerSocket
                    CpuBind CPUs CpuSpecList Feature Features Gres GresConf MemSpecLimit Parameters
                    Port Procs RealMemory Reason RestrictedCoresPerGPU Sockets SocketsPerBoard State
                    ThreadsPerCore TmpDisk Topology TRESWeights Weight
                    """);
    static final List<String> GRES =
            words(
                    """
                    NodeName AutoDetect Name Type File Files MultipleFiles Count Cores CPUs Flags
                    Link Links
                    """);
    static final List<String> PARTITION =
            words(
                    """
                    PartitionName Nodes Default DefaultTime MaxTime State DefCpuPerGPU DefMemPerCPU
                    DefMemPerGPU DefMemPerNode MaxMemPerCPU MaxMemPerNode MaxNodes MinNodes
                    MaxCPUsPerNode MaxCPUsPerSocket AllocNodes AllowAccounts AllowGroups AllowQos
                    Alternate CpuBind DenyAccounts DenyQos DisableRootJobs ExclusiveUser Exclusive
                    ExclusiveTopo GraceTime Hidden LLN OverSubscribe OverTimeLimit PowerDownOnIdle
                    PreemptMode Priority PriorityJobFactor PriorityTier QOS ReqResv ResumeTimeout
                    RootOnly SelectTypeParameters Shared SuspendTime SuspendTimeout Topology
                    TRESBillingWeights
                    """);

    private static final Set<String> OPENERS =
            lower(
                    words(
                            """
                            NodeName PartitionName NodeSet DownNodes SwitchName BlockName Name
                            AutoDetect GresTypes
                            """));

    /** Keys that mean something only inside a node's, a device's or a partition's line. */
    private static final Set<String> INNER =
            lower(
                    words(
                            """
                            Boards CoreSpecCount CoresPerSocket CPUs CpuSpecList Feature Features
                            Gres MemSpecLimit Procs RealMemory Sockets SocketsPerBoard State
                            ThreadsPerCore TmpDisk Weight NodeAddr NodeHostname Port Reason Type File
                            MultipleFiles Count Cores Links Flags Nodes Default DefaultTime MaxTime
                            Switches
                            """));

    private Keys() {}

    static boolean isRead(String key) {
        return OPENERS.contains(key.toLowerCase(Locale.ROOT)) || isInner(key);
    }

    static boolean isInner(String key) {
        return INNER.contains(key.toLowerCase(Locale.ROOT));
    }

    /** The known key that this one is a slip for. Keys of newer releases are near to none. */
    static Optional<String> meantBy(String key, List<String> known) {
        for (String candidate : known) {
            if (candidate.equalsIgnoreCase(key)) {
                return Optional.empty();
            }
        }
        return Spelling.nearest(key, known);
    }

    private static List<String> words(String text) {
        return List.of(text.strip().split("\\s+"));
    }

    private static Set<String> lower(List<String> words) {
        return words.stream()
                .map(word -> word.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
    }
}
