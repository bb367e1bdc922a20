package dev.berth.formats.slurm;

import dev.berth.formats.flags.Flag;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.request.Quantity;

import java.util.Optional;

/** Every flag that bears on placement, in the order that help lists them. */
@SuppressWarnings("ImmutableEnumChecker") // A Flag copies its list.
enum RequestFlag {
    GPUS(
            Flag.valued("gpus", "[TYPE:]N", "GPUs in all; 'a:1|b:2' takes the first that can start")
                    .withShort('G')),
    GPUS_PER_NODE("gpus-per-node", "[TYPE:]N", "GPUs on each host"),
    GPUS_PER_SOCKET("gpus-per-socket", "[TYPE:]N", "GPUs on each socket used"),
    GPUS_PER_TASK("gpus-per-task", "[TYPE:]N", "GPUs for each task"),
    GRES("gres", "KIND[:TYPE][:N]", "Devices on each host, as in gpu:2,nic:1"),
    TRES_PER_TASK("tres-per-task", "LIST", "For each task, as in cpu=4,gres/gpu=1"),
    GPU_MEM("gpu-mem", "SIZE", "Only cards with this much memory", Quantity.GPU_MEMORY),
    REQUIRE_GPUS("require-gpus", "EXPR", "Only cards that pass a test, as in 'Capability >= 8'"),
    GPU_SHARE("gpu-share", "SIZE|0.25", "Part of one card"),
    GPU_LINK("gpu-link", "CLASS", "GPUs at least this close: NV, PIX, PXB, PHB, NODE or best"),
    NIC_LINK("nic-link", "CLASS", "A NIC at least this close to each GPU"),
    SAME_GPU_MODEL(Flag.plain("same-gpu-model", "One GPU model throughout")),
    GRES_FLAGS("gres-flags", "FLAG", "enforce-binding: only CPUs local to the GPUs"),
    CPUS_PER_TASK(
            Flag.valued("cpus-per-task", "N", "CPUs for each task").withShort('c'),
            Quantity.CPUS_PER_TASK),
    CPUS_PER_GPU("cpus-per-gpu", "N", "CPUs for each GPU", Quantity.CPUS_PER_GPU),
    MINCPUS("mincpus", "N", "At least this many CPUs on each host", Quantity.CPUS_PER_HOST),
    MEM("mem", "SIZE", "Memory on each host; 0 takes all", Quantity.MEMORY_PER_HOST),
    MEM_PER_CPU("mem-per-cpu", "SIZE", "Memory for each CPU", Quantity.MEMORY_PER_CPU),
    MEM_PER_GPU("mem-per-gpu", "SIZE", "Memory for each GPU", Quantity.MEMORY_PER_GPU),
    TMP("tmp", "SIZE", "Disk on each host", Quantity.DISK_PER_HOST),
    NODES(Flag.valued("nodes", "N[-MAX]", "Hosts; a range takes the most that fit").withShort('N')),
    NTASKS(Flag.valued("ntasks", "N", "Tasks in all").withShort('n'), Quantity.TASKS),
    NTASKS_PER_NODE(
            Flag.valued("ntasks-per-node", "N", "Tasks on each host").withAlias("tasks-per-node"),
            Quantity.TASKS_PER_HOST),
    NTASKS_PER_SOCKET(
            "ntasks-per-socket",
            "N",
            "At most this many tasks on a socket",
            Quantity.TASKS_PER_SOCKET),
    NTASKS_PER_CORE(
            "ntasks-per-core", "N", "At most this many tasks on a core", Quantity.TASKS_PER_CORE),
    NTASKS_PER_GPU("ntasks-per-gpu", "N", "Tasks for each GPU", Quantity.TASKS_PER_GPU),
    EVEN(Flag.plain("even", "The same counts on each host")),
    EXCLUSIVE(Flag.optional("exclusive", "node", "Whole hosts")),
    PARTITION(
            Flag.valued("partition", "NAME,...", "The first of these partitions that can start it")
                    .withShort('p')),
    SITE("site", "NAME,...", "Only hosts at these sites"),
    NODELIST(Flag.valued("nodelist", "HOSTS", "These hosts, as in gpu[01-02]").withShort('w')),
    EXCLUDE(Flag.valued("exclude", "HOSTS", "None of these hosts").withShort('x')),
    CONSTRAINT(
            Flag.valued("constraint", "FEATURES", "Hosts with these features, as in 'ib&(a|b)'")
                    .withShort('C')),
    SWITCHES("switches", "N", "Hosts under at most this many leaf switches", Quantity.SWITCHES),
    SOCKETS_PER_NODE(
            "sockets-per-node",
            "N",
            "Hosts with at least this many sockets",
            Quantity.SOCKETS_PER_HOST),
    CORES_PER_SOCKET(
            "cores-per-socket",
            "N",
            "Hosts with at least this many cores a socket",
            Quantity.CORES_PER_SOCKET),
    THREADS_PER_CORE(
            "threads-per-core",
            "N",
            "Use this many threads of each core",
            Quantity.THREADS_PER_CORE),
    EXTRA_NODE_INFO(
            Flag.valued("extra-node-info", "S:C:T", "The three above at once").withShort('B')),
    HINT("hint", "HINT", "nomultithread: one thread of each core"),
    DISTRIBUTION(
            Flag.valued(
                            "distribution",
                            "ORDER",
                            "Order of ranks over hosts:sockets, as in block:cyclic")
                    .withShort('m')),
    CPU_BIND(
            Flag.valued("cpu-bind", "MODE", "Pin tasks to threads, cores, ldoms, sockets or none")
                    .withAlias("cpu_bind")),
    GPU_BIND("gpu-bind", "MODE", "Steer tasks to GPUs: closest, single:N, per_task:N, none"),
    MEM_BIND(
            Flag.valued("mem-bind", "MODE", "Hold tasks' memory: local or none")
                    .withAlias("mem_bind"));

    static final String SIZE = "SIZE";

    final Flag flag;

    /** What the flag counts, if its value is a plain number or size. */
    final Optional<Quantity> quantity;

    RequestFlag(Flag flag) {
        this.flag = flag;
        this.quantity = Optional.empty();
    }

    RequestFlag(Flag flag, Quantity quantity) {
        this.flag = flag;
        this.quantity = Optional.of(quantity);
    }

    RequestFlag(String name, String label, String description) {
        this(Flag.valued(name, label, description));
    }

    RequestFlag(String name, String label, String description, Quantity quantity) {
        this(Flag.valued(name, label, description), quantity);
    }

    static RequestFlag counting(Quantity quantity) {
        for (RequestFlag candidate : values()) {
            if (candidate.quantity.equals(Optional.of(quantity))) {
                return candidate;
            }
        }
        throw new IllegalArgumentException("no flag counts " + quantity);
    }

    /** Whether the value is a list whose entries are each a requirement. */
    boolean isList() {
        return this == GRES_FLAGS || compareTo(TRES_PER_TASK) <= 0;
    }

    long parseAmount(String text) {
        return flag.label().equals(SIZE)
                ? Sizes.parseMib(text)
                : Numbers.parse(text, 1, Integer.MAX_VALUE);
    }

    String printAmount(long amount) {
        return flag.label().equals(SIZE) ? Sizes.printMib(amount) : Long.toString(amount);
    }

    /** The flag with this value, quoted for a shell. */
    String with(String value) {
        return flag.dashed() + "=" + ShellWords.quote(value);
    }
}
