package dev.berth.portal.pages;

import dev.berth.formats.flags.Match;
import dev.berth.formats.slurm.job.PastedRequest;
import dev.berth.formats.text.ShellWords;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The short form, which is another way to write some of the flags.
 *
 * @param fields by name; a missing one is blank
 * @param gpusAreEach whether the GPUs are counted on each host, as the flags had it
 * @param rest the flags that it has no field for
 */
public record FitForm(Map<String, String> fields, boolean gpusAreEach, String rest) {
    public static final List<String> LINKS = List.of("best", "NV", "PIX", "PXB", "PHB", "NODE");
    private static final String ANY = "any";

    /** Fields that are named for their flags. */
    private static final List<String> PLAIN =
            List.of("cpus-per-task", "mem", "nodes", "gpu-link", "time");

    private static final Pattern GPUS = Pattern.compile("(?:([^:|,]+):)?(\\d+)");
    private static final Pattern NIC = Pattern.compile("nic(?::([^:|,]*[^:|,\\d][^:|,]*))?(?::1)?");

    public String field(String name) {
        return fields.getOrDefault(name, "");
    }

    static FitForm of(PastedRequest request) {
        Map<String, String> fields = new HashMap<>();
        List<String> otherDevices = new ArrayList<>();
        Set<Match> taken = new HashSet<>();
        boolean each = false;
        for (Match match : request.arguments().matches()) {
            String name = match.flag().name();
            if (PLAIN.contains(name)
                    && (!name.equals("gpu-link") || LINKS.contains(match.value()))) {
                fields.put(name, match.value());
                taken.add(match);
            } else if ((name.equals("gpus") || name.equals("gpus-per-node"))
                    && takeGpus(match.value(), fields)) {
                each = !name.equals("gpus");
                taken.add(match);
            } else if (name.equals("gres")) {
                taken.add(match);
                for (String entry : match.value().split(",", -1)) {
                    Matcher nic = NIC.matcher(entry);
                    if (entry.startsWith("gpu:")
                            && takeGpus(entry.substring("gpu:".length()), fields)) {
                        each = true;
                    } else if (nic.matches() && !fields.containsKey("nic")) {
                        fields.put("nic", Objects.requireNonNullElse(nic.group(1), ANY));
                    } else {
                        otherDevices.add(entry);
                    }
                }
            }
        }
        fields.put("gres", String.join(",", otherDevices));
        return new FitForm(fields, each, request.flags(match -> !taken.contains(match)));
    }

    private static boolean takeGpus(String value, Map<String, String> fields) {
        Matcher gpus = GPUS.matcher(value);
        if (!gpus.matches() || fields.containsKey("gpus")) {
            return false;
        }
        fields.put("model", Objects.requireNonNullElse(gpus.group(1), ""));
        fields.put("gpus", gpus.group(2));
        return true;
    }

    /** The flags that a posted form stands for. */
    static String flags(UnaryOperator<String> field) {
        List<String> words = new ArrayList<>();
        String model = field.apply("model");
        String gpus = field.apply("gpus");
        if (!gpus.isEmpty() || !model.isEmpty()) {
            words.add(
                    (field.apply("each").isEmpty() ? "--gpus=" : "--gpus-per-node=")
                            + (model.isEmpty() ? "" : model + ":")
                            + (gpus.isEmpty() ? "1" : gpus));
        }
        String nic = field.apply("nic");
        words.add(
                "--gres="
                        + Stream.of(
                                        nic.isEmpty()
                                                ? ""
                                                : nic.equalsIgnoreCase(ANY)
                                                        ? "nic:1"
                                                        : "nic:" + nic + ":1",
                                        field.apply("gres"))
                                .filter(entry -> !entry.isEmpty())
                                .collect(Collectors.joining(",")));
        PLAIN.forEach(name -> words.add("--" + name + "=" + field.apply(name)));
        words.removeIf(word -> word.indexOf('=') == word.length() - 1);
        // The last of a repeated flag counts, and that must be the field's.
        return (field.apply("rest") + " " + ShellWords.join(words)).strip();
    }
}
