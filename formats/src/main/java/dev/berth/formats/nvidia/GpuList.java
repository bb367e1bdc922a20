package dev.berth.formats.nvidia;

import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Place;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.placement.hardware.Device;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The output of {@code nvidia-smi -L}. */
final class GpuList {
    private static final Pattern START =
            Pattern.compile("^[ \\t]*+(?:GPU\\s++\\d++:\\s|MIG\\s++\\d)", Pattern.MULTILINE);
    private static final String UUID = "\\(UUID: ([^\\s()]{1,100})\\)";
    private static final Pattern CARD = Pattern.compile("GPU (\\d{1,4}): (.{1,200}?) " + UUID);
    private static final Pattern SLICE =
            Pattern.compile("MIG (\\d[\\w.+-]{1,40}) Device \\d{1,4}: " + UUID);

    private GpuList() {}

    static boolean isIn(String text) {
        return text.contains("(UUID:") && START.matcher(text).find();
    }

    static void read(Source source, Survey survey) {
        HostSketch host = survey.host(source.hosts(), source.at(0), Evidence.DETECTED);
        Map<Integer, DeviceSketch> cards = new HashMap<>();
        Set<String> slices = new HashSet<>();
        DeviceSketch card = null;
        List<String> lines = source.lines();
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at).strip().replaceAll("\\s+", " ");
            Place place = source.at(at + 1);
            Matcher whole = CARD.matcher(line);
            Matcher part = SLICE.matcher(line);
            if (whole.matches()) {
                card =
                        cards.computeIfAbsent(
                                Integer.parseInt(whole.group(1)),
                                index -> {
                                    DeviceSketch added = host.device(Device.GPU, place);
                                    added.index = index;
                                    added.model = whole.group(2);
                                    added.uuid = whole.group(3);
                                    return added;
                                });
                if (!card.uuid.equals(whole.group(3))) {
                    throw Cards.secondHost(place, "GPU " + card.index, card.place);
                }
            } else if (part.matches() && card != null) {
                if (slices.add(part.group(2))) {
                    Cards.slice(host, card, part.group(1), place).uuid = part.group(2);
                }
            } else if (START.matcher(line).lookingAt() || line.contains("(UUID:")) {
                throw place.fault(
                        "this line of nvidia-smi -L is wrapped, cut short or apart from its GPU;"
                                + " a whole one reads GPU 0: NAME (UUID: GPU-...)");
            }
        }
    }
}
