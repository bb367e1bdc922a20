package dev.berth.formats.traces;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The flags that a row of accounting comes to. Amounts are those that the job held, which for an
 * exclusive job are more than it asked; a type of GPU counts only if it was asked for.
 */
final class SacctRequest {
    private static final List<String> COLUMNS =
            List.of("AllocTRES", "ReqTRES", "AllocGRES", "ReqGRES", "ReqMem");
    private static final String GPU = "gres/gpu";
    private static final Pattern OLD_GPUS =
            Pattern.compile("(?:^|[,:/])gpu(?::([^:,]+?))??(?::(\\d{1,6}))?(?:$|[,(])");

    private SacctRequest() {}

    static boolean isCutShort(Sheet.Row row) {
        return COLUMNS.stream().anyMatch(column -> row.text(column).endsWith("+"));
    }

    static String flags(Sheet.Row row) {
        Map<String, String> asked = row.read("ReqTRES", SacctRequest::entries);
        Map<String, String> given = row.read("AllocTRES", SacctRequest::entries);
        Map<String, String> held = given.isEmpty() ? asked : given;
        int hosts = amount(held, "node", row, "NNodes", "AllocNodes", "ReqNodes");
        int cpus = Math.max(1, amount(held, "cpu", row, "AllocCPUS", "NCPUS", "ReqCPUS"));
        if (!given.isEmpty() && !given.containsKey("cpu")) {
            throw new BadInputException("AllocTRES: it has no cpu; was the row cut short?");
        }
        int parts = Math.max(1, hosts);
        List<String> flags = new ArrayList<>();
        if (hosts > 1) {
            flags.add("--nodes=" + hosts);
        }
        // With no count of hosts, a task for each CPU lets the job spread as it must.
        flags.add(
                hosts > 0 && cpus % hosts == 0
                        ? "--cpus-per-task=" + cpus / hosts
                        : "--ntasks=" + cpus);
        List<String> types =
                typed(asked).map(entry -> entry.getKey().substring(GPU.length() + 1)).toList();
        int gpus =
                held.containsKey(GPU)
                        ? Cells.count(held.get(GPU))
                        : typed(held).mapToInt(entry -> Cells.count(entry.getValue())).sum();
        if (gpus == 0) {
            gpus = oldGpus(row.text("AllocGRES"));
        }
        if (gpus == 0) {
            gpus = oldGpus(row.text("ReqGRES")) * parts;
        }
        if (gpus > 0) {
            String type = types.size() == 1 ? types.getFirst() + ":" : "";
            flags.add(
                    hosts > 1 && gpus % hosts == 0
                            ? "--gpus-per-node=" + type + gpus / hosts
                            : "--gpus=" + type + gpus);
        } else if (amount(held, "gres/shard", row) > 0) {
            flags.add("--gres=shard:" + Math.ceilDiv(amount(held, "gres/shard", row), parts));
        }
        String memory = held.getOrDefault("mem", row.text("ReqMem").replace("?", ""));
        memoryFlag(memory, hosts, cpus).ifPresent(flags::add);
        return ShellWords.join(flags);
    }

    /** Older versions mark a size as for each CPU or each node. Without a mark it is the job's. */
    private static Optional<String> memoryFlag(String text, int hosts, int cpus) {
        boolean eachCpu = text.endsWith("c");
        boolean eachHost = text.endsWith("n");
        long mib =
                text.isEmpty()
                        ? 0
                        : Sizes.parseMib(
                                eachCpu || eachHost ? text.substring(0, text.length() - 1) : text);
        if (mib == 0) {
            return Optional.empty();
        }
        return Optional.of(
                eachCpu || (hosts == 0 && !eachHost)
                        ? "--mem-per-cpu=" + (eachCpu ? mib : Math.ceilDiv(mib, cpus)) + "M"
                        : "--mem=" + (eachHost ? mib : Math.ceilDiv(mib, hosts)) + "M");
    }

    private static Stream<Map.Entry<String, String>> typed(Map<String, String> entries) {
        return entries.entrySet().stream().filter(entry -> entry.getKey().startsWith(GPU + ":"));
    }

    private static int oldGpus(String text) {
        Matcher entry = OLD_GPUS.matcher(text);
        return !entry.find() ? 0 : entry.group(2) == null ? 1 : Integer.parseInt(entry.group(2));
    }

    /** The entry, or else the first of the columns that is filled in, or else 0. */
    private static int amount(
            Map<String, String> entries, String key, Sheet.Row row, String... columns) {
        return entries.containsKey(key)
                ? scaled(entries.get(key))
                : Stream.of(columns)
                        .flatMap(
                                column ->
                                        SacctJobs.given(row, column, SacctRequest::scaled).stream())
                        .findFirst()
                        .orElse(0);
    }

    /** Unless told --noconvert, sacct prints 2048 nodes as 2K. */
    private static int scaled(String text) {
        return text.endsWith("K")
                ? Cells.count(
                        Long.toString(
                                Math.round(
                                        1024 * Cells.number(text.substring(0, text.length() - 1)))))
                : Cells.count(text);
    }

    private static Map<String, String> entries(String text) {
        Map<String, String> entries = new LinkedHashMap<>();
        for (String entry : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            int equals = entry.indexOf('=');
            if (equals < 0) {
                throw new BadInputException(
                        Texts.quote(text) + " is not a list like cpu=4,gres/gpu=1");
            }
            entries.put(entry.substring(0, equals).strip(), entry.substring(equals + 1).strip());
        }
        return entries;
    }
}
