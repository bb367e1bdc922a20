package dev.berth.formats.nvidia;

import dev.berth.formats.BadInputException;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The table that nvidia-smi prints when given no flags. */
final class GpuTable {
    private static final Pattern ADDRESS =
            Pattern.compile("\\b\\p{XDigit}{4,8}:\\p{XDigit}{2}:\\p{XDigit}{2}\\.[0-7]\\b");
    private static final Pattern CARD =
            Pattern.compile(
                    "\\| ?(\\d{1,4}) ([^|]{1,100}?)(?: (?:On|Off|TCC|WDDM|MCDM|N/A|ERR!))? ?\\|"
                            + "[^|]*+\\|[^|]*+\\|.*");
    private static final Pattern MEMORY = Pattern.compile("Mi?B ?/ ?(\\d{1,9}) ?Mi?B");
    private static final Pattern NO_MEMORY = Pattern.compile("\\|[^|]*+\\|[^|\\d]*+\\|[^|]*+\\|.*");
    private static final Pattern MIG_MODE = Pattern.compile("\\| ?\\| ?\\| ?Enabled\\*? ?\\|.*");
    private static final Pattern SLICE =
            Pattern.compile("\\| ?(\\d{1,4}) \\d+ \\d+ \\d+ ?\\|[^|]*+\\| ?(\\d{1,4}) .*");
    private static final Pattern USAGE = Pattern.compile("\\dMiB\\s*+/\\s*+\\d++MiB\\s*+\\|");

    private GpuTable() {}

    static boolean isIn(String text) {
        return text.contains("Bus-Id") || (text.contains("MiB") && USAGE.matcher(text).find());
    }

    static void read(Source source, Survey survey) {
        HostSketch host = survey.host(source.hosts(), source.at(0), Evidence.DETECTED);
        List<String> lines =
                source.lines().stream().map(line -> line.strip().replaceAll("\\s+", " ")).toList();
        Map<Integer, DeviceSketch> cards = new HashMap<>();
        Map<String, Attribute> driver = Cards.driver(source);
        DeviceSketch card = null;
        boolean wantsMemory = false;
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            Place place = source.at(at + 1);
            Matcher address = ADDRESS.matcher(line);
            Matcher memory = MEMORY.matcher(line);
            Matcher slice = SLICE.matcher(line);
            if (line.isEmpty()) {
                continue;
            }
            if (wantsMemory && card != null) {
                if (memory.find()) {
                    card.memoryMib = Long.parseLong(memory.group(1));
                } else if (!NO_MEMORY.matcher(line).matches()) {
                    throw damaged(place);
                }
                wantsMemory = false;
            } else if (line.contains("|") && address.find()) {
                card = card(host, line, place, cards);
                card.pciAddress = address.group();
                card.attributes.putAll(driver);
                wantsMemory = true;
            } else if (card != null && MIG_MODE.matcher(line).matches()) {
                card.outage = Cards.NO_SLICES;
            } else if (slice.matches() && memory.find()) {
                DeviceSketch parent = cards.get(Integer.parseInt(slice.group(1)));
                if (parent == null) {
                    throw place.fault("this slice's GPU is not in the table; give the whole table");
                }
                Cards.slice(
                        host,
                        parent,
                        Integer.parseInt(slice.group(2)),
                        Long.parseLong(memory.group(1)),
                        place);
            } else if (USAGE.matcher(line).find() && !line.matches("\\| ?\\|.*")) {
                // Memory that belongs to no row. A slice's second row begins with an empty cell.
                throw damaged(place);
            }
        }
        if (wantsMemory || card == null) {
            throw damaged(source.at(lines.size()));
        }
    }

    private static DeviceSketch card(
            HostSketch host, String line, Place place, Map<Integer, DeviceSketch> cards) {
        Matcher row = CARD.matcher(line);
        if (!row.matches()) {
            throw damaged(place);
        }
        DeviceSketch card = host.device(Device.GPU, place);
        card.index = Integer.parseInt(row.group(1));
        card.model = row.group(2).strip();
        DeviceSketch earlier = cards.put(card.index, card);
        if (earlier != null) {
            throw Cards.secondHost(place, "GPU " + card.index, earlier.place);
        }
        return card;
    }

    private static BadInputException damaged(Place place) {
        return place.fault(
                "nvidia-smi's table is wrapped or cut short here; save it with nvidia-smi > FILE");
    }
}
