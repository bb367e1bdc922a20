package dev.berth.formats.nvidia;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.text.Links;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.hardware.IdSet;
import dev.berth.placement.hardware.Link;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The output of {@code nvidia-smi topo -m}. It is read word by word, as pasting seldom keeps its
 * tabs, and every row is checked against the header and against the other rows.
 */
final class TopologyMatrix {
    private static final String CPUS = "CPU_Affinity";
    private static final String NODE = "NUMA_Affinity";
    private static final List<String> EXTRAS = List.of(CPUS, NODE, "GPU_NUMA_ID");
    private static final String ADVICE = "; save it with nvidia-smi topo -m > FILE";

    private static final Pattern PRESENT =
            Pattern.compile("\\bGPU\\d++[ \\t]++(?:X\\s|GPU\\d|NIC\\d|mlx\\d|CPU[ \\t]++Affinity)");
    private static final Pattern GPU = Pattern.compile("GPU(\\d{1,4})");
    private static final Pattern LABEL = Pattern.compile("(?:GPU|NIC|mlx\\d_)\\d{1,4}+");
    private static final Pattern CELL = Pattern.compile("X|NV\\d{1,2}+|PIX|PXB|PHB|NODE|SYS|SOC");
    private static final Pattern PEER_CELL = Pattern.compile("OK|[CGT]?NS|DR|U");
    private static final Pattern LEGEND = Pattern.compile("\\s*+(NIC\\d++):\\s*+(\\S++)\\s*+");

    private final Source source;
    private final Survey survey;
    private final List<String> lines;

    private final Map<String, DeviceSketch> devices = new LinkedHashMap<>();
    private final Map<String, List<String>> rows = new HashMap<>();
    private final Map<DeviceSketch, Place> rowPlaces = new HashMap<>();
    private List<String> labels = List.of();
    private List<String> extras = List.of();
    private int mostExtras;

    TopologyMatrix(Source source, Survey survey) {
        this.source = source;
        this.survey = survey;
        this.lines = source.lines();
    }

    static boolean isIn(String text) {
        return text.contains("GPU") && PRESENT.matcher(text).find();
    }

    void read() {
        int header = header();
        HostSketch host = survey.host(source.hosts(), source.at(header + 1), Evidence.DETECTED);
        List<String> words = words(header, LABEL);
        extras = words.stream().filter(EXTRAS::contains).toList();
        labels =
                words.stream()
                        .dropWhile(word -> !GPU.matcher(word).matches())
                        .filter(word -> !EXTRAS.contains(word))
                        .toList();
        for (String label : labels) {
            addDevice(host, label);
        }
        readRows(header, EXTRAS.contains(words.getFirst()));
        link(host);
        checkAffinities();
        for (String line : lines) {
            Matcher legend = LEGEND.matcher(line);
            DeviceSketch nic = legend.matches() ? devices.get(legend.group(1)) : null;
            if (nic != null) {
                nic.systemName = legend.group(2);
            }
        }
    }

    /** Where the one header is. The matrices of topo -p2p, which look alike, are passed over. */
    private int header() {
        int header = -1;
        int stray = -1;
        for (int at = 0; at < lines.size(); at++) {
            if (!PRESENT.matcher(lines.get(at) + " ").find()) {
                continue;
            }
            List<String> words = words(at, LABEL);
            if (words.contains("X") || words.stream().noneMatch(GPU.asMatchPredicate())) {
                stray = stray < 0 ? at : stray;
            } else if (words.contains(CPUS) || isAboveLinks(at)) {
                if (header >= 0) {
                    throw Cards.secondHost(source.at(at + 1), "a matrix", source.at(header + 1));
                }
                header = at;
            }
        }
        if (header < 0) {
            throw source.at(stray + 1)
                    .fault(
                            "there is no matrix of links with its header line, GPU0 GPU1 ..."
                                    + ADVICE);
        }
        return header;
    }

    private boolean isAboveLinks(int header) {
        int next = header + 1;
        while (next < lines.size() && lines.get(next).isBlank()) {
            next++;
        }
        return next < lines.size()
                && words(next, CELL).contains("X")
                && words(next, CELL).stream().noneMatch(PEER_CELL.asMatchPredicate());
    }

    /** A line's words. Those that a terminal ran together, like NODEPXB, are parted again. */
    private List<String> words(int at, Pattern fused) {
        String line =
                lines.get(at)
                        .strip()
                        .replaceAll("\\s+", " ")
                        .replace("CPU Affinity", CPUS)
                        .replace("NUMA Affinity", NODE)
                        .replace("GPU NUMA ID", EXTRAS.getLast());
        List<String> words = new ArrayList<>();
        for (String word : line.split(" ", -1)) {
            List<String> parts = fused.matcher(word).results().map(MatchResult::group).toList();
            words.addAll(String.join("", parts).equals(word) ? parts : List.of(word));
        }
        return words;
    }

    private void addDevice(HostSketch host, String label) {
        if (devices.containsKey(label)
                || !label.matches("[A-Za-z][\\w.-]*\\d[\\w.-]*|[a-z][\\w.-]+")) {
            throw host.place.fault(
                    "the header is wrapped or damaged at " + Texts.quote(label) + ADVICE);
        }
        Matcher gpu = GPU.matcher(label);
        DeviceSketch device = host.device(gpu.matches() ? Device.GPU : Device.NIC, host.place);
        if (gpu.matches()) {
            device.index = Integer.parseInt(gpu.group(1));
        } else if (!label.matches("NIC\\d+")) {
            device.systemName = label;
        }
        devices.put(label, device);
    }

    private void readRows(int header, boolean extrasFirst) {
        int at = header + 1;
        for (; at < lines.size(); at++) {
            List<String> words = words(at, CELL);
            if (words.isEmpty()) {
                continue;
            }
            int start = 0;
            while (extrasFirst && start < words.size() - 1 && !labels.contains(words.get(start))) {
                start++;
            }
            Collections.rotate(words, -start);
            DeviceSketch device = devices.get(words.getFirst());
            if (device != null
                    && !rows.containsKey(words.getFirst())
                    && words.size() > 1
                    && words.stream()
                            .noneMatch(
                                    GPU.asMatchPredicate()
                                            .and(word -> !word.equals(words.getFirst())))) {
                readRow(device, words, source.at(at + 1));
            } else if (words.stream()
                            .allMatch(
                                    word ->
                                            word.matches(CELL + "|[\\d,-]*\\d[\\d,-]*|N/A")
                                                    || EXTRAS.contains(word))
                    || (words.size() > 1
                            && device == null
                            && CELL.matcher(words.get(1)).matches())) {
                throw source.at(at + 1)
                        .fault(
                                "this line fits no column of the header, or is a wrapped line's end"
                                        + ADVICE);
            } else {
                break;
            }
        }
        for (String label : labels) {
            if (!rows.containsKey(label) && GPU.matcher(label).matches()) {
                throw source.at(Math.min(at + 1, lines.size()))
                        .fault(
                                "the matrix is cut short or wrapped: "
                                        + label
                                        + " has no row"
                                        + ADVICE);
            }
        }
    }

    private void readRow(DeviceSketch device, List<String> words, Place place) {
        List<String> cells = words.stream().skip(1).takeWhile(CELL.asMatchPredicate()).toList();
        List<String> rest = words.subList(1 + cells.size(), words.size());
        if (cells.size() < labels.size()
                && !rest.isEmpty()
                && rest.getFirst().matches("[A-Za-z]\\w*")) {
            throw place.fault(
                    Texts.quote(rest.getFirst()) + " is not a link, such as PIX or NV4" + ADVICE);
        }
        if (cells.size() != labels.size() || rest.size() > extras.size()) {
            throw place.fault(
                    "this row does not fit the header's %d devices; it is wrapped or cut short%s"
                            .formatted(labels.size(), ADVICE));
        }
        if (cells.indexOf("X") != labels.indexOf(words.getFirst())
                || cells.lastIndexOf("X") != cells.indexOf("X")) {
            throw place.fault("the X is not in this row's own column" + ADVICE);
        }
        rows.put(words.getFirst(), cells);
        rowPlaces.put(device, place);
        if (device.kind.equals(Device.GPU)) {
            readAffinities(device, rest, place);
        }
    }

    /**
     * Empty cells leave no trace once the tabs are gone. In a short row the first word is taken for
     * CPUs only if it names more of them than a GPU has NUMA nodes.
     */
    private void readAffinities(DeviceSketch device, List<String> words, Place place) {
        List<String> columns = new ArrayList<>(extras);
        if (words.size() < columns.size()) {
            if (!words.isEmpty() && words.getFirst().matches("N/A|\\d+|0-1")) {
                columns.remove(CPUS);
            } else if (words.size() < mostExtras
                    && rows.size() == labels.stream().filter(GPU.asMatchPredicate()).count()
                    && place.line() == lines.size()) {
                throw place.fault("this row is cut short" + ADVICE);
            }
        }
        mostExtras = Math.max(mostExtras, words.size());
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            if (!word.equals("N/A") && !word.matches("\\d++(?:[,-]\\d++)*+")) {
                throw place.fault(Texts.quote(word) + " is not a list such as 0-15,32-47" + ADVICE);
            }
            IdSet ids = word.equals("N/A") ? IdSet.EMPTY : place.checked(() -> IdSet.parse(word));
            if (columns.get(at).equals(CPUS)) {
                device.cpus = ids;
            } else if (columns.get(at).equals(NODE) && ids.size() == 1) {
                device.numaNode = ids.first();
            }
        }
    }

    private void link(HostSketch host) {
        List<DeviceSketch> all = List.copyOf(devices.values());
        for (int second = 1; second < all.size(); second++) {
            for (int first = 0; first < second; first++) {
                String upper = cell(first, second);
                String lower = cell(second, first);
                Place place = rowPlaces.getOrDefault(all.get(second), host.place);
                if (!upper.isEmpty() && !lower.isEmpty() && !upper.equals(lower)) {
                    throw place.fault(
                            "%s to %s is %s here but %s in the other's row%s"
                                    .formatted(
                                            labels.get(second),
                                            labels.get(first),
                                            lower,
                                            upper,
                                            ADVICE));
                }
                String cell = upper.isEmpty() ? lower : upper;
                if (!cell.isEmpty()) {
                    host.link(all.get(first), all.get(second), place.checked(() -> parse(cell)));
                }
            }
        }
        // A NIC's row has no CPUs. It has those of the closest GPU on its NUMA node.
        host.links.stream()
                .filter(wire -> wire.link() != Link.SYS && wire.first().kind.equals(Device.GPU))
                .filter(wire -> wire.second().kind.equals(Device.NIC))
                .sorted(Comparator.comparing(HostSketch.Wire::link).reversed())
                .forEach(wire -> wire.second().cpus = wire.first().cpus);
    }

    private String cell(int row, int column) {
        List<String> cells = rows.get(labels.get(row));
        return cells == null ? "" : cells.get(column);
    }

    private static Link parse(String cell) {
        return cell.startsWith("NV")
                ? Link.bonded(Integer.parseInt(cell.substring(2)))
                : Links.parse(cell);
    }

    /** Lists of local CPUs follow NUMA nodes, so two that only partly overlap have lost digits. */
    private void checkAffinities() {
        List<DeviceSketch> gpus =
                devices.values().stream().filter(one -> one.kind.equals(Device.GPU)).toList();
        for (int at = 0; at < gpus.size(); at++) {
            DeviceSketch gpu = gpus.get(at);
            if (gpu.cpus.isEmpty()) {
                survey.note(source.name() + " does not say which CPUs are local to every GPU.");
            }
            for (DeviceSketch other : gpus.subList(0, at)) {
                if (gpu.cpus.equals(other.cpus) || !gpu.cpus.intersects(other.cpus)) {
                    continue;
                }
                Place place = rowPlaces.getOrDefault(gpu, gpu.place);
                if (!gpu.cpus.containsAll(other.cpus) && !other.cpus.containsAll(gpu.cpus)) {
                    throw place.fault(
                            "these CPUs partly overlap those of GPU"
                                    + other.index
                                    + ", so one of the lists is damaged"
                                    + ADVICE);
                }
                survey.note(
                        place
                                + ": these CPUs overlap another GPU's without being the same; check"
                                + " that no list is cut short.");
            }
        }
    }
}
