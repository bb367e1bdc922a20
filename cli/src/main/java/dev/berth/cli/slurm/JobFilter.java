package dev.berth.cli.slurm;

import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.slurm.report.Association;
import dev.berth.formats.slurm.report.JobRow;
import dev.berth.formats.text.HostLists;
import dev.berth.scheduler.job.JobSpec;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** What squeue and sacct both select by. An empty set lets every job through. */
record JobFilter(
        Set<String> partitions, Set<String> hosts, Set<String> accounts, Set<String> qualities)
        implements Predicate<JobRow> {
    static final Flag ACCOUNTS =
            Flag.valued("accounts", "NAMES", "Only jobs of these accounts").withShort('A');
    static final Flag QOS =
            Flag.valued("qos", "NAMES", "Only jobs with these qualities of service").withShort('q');

    /** Each command has its own flags for partitions and hosts, and its own way to read a list. */
    static JobFilter read(
            Arguments arguments, Flag partitions, Flag hosts, Function<Flag, Set<String>> list) {
        return new JobFilter(
                list.apply(partitions),
                new LinkedHashSet<>(arguments.value(hosts, HostLists::expand).orElse(List.of())),
                list.apply(ACCOUNTS),
                list.apply(QOS));
    }

    @Override
    public boolean test(JobRow row) {
        return (partitions.isEmpty() || row.isIn(partitions))
                && (hosts.isEmpty() || row.isOn(hosts))
                && passes(accounts, row, JobSpec.Label.ACCOUNT, Association.DEFAULT_ACCOUNT)
                && passes(qualities, row, JobSpec.Label.QOS, Association.DEFAULT_QOS);
    }

    private static boolean passes(
            Set<String> wanted, JobRow row, JobSpec.Label label, String usual) {
        return wanted.isEmpty()
                || wanted.contains(row.job().spec().labels().getOrDefault(label, usual));
    }
}
