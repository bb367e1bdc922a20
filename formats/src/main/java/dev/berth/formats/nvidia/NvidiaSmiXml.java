package dev.berth.formats.nvidia;

import dev.berth.formats.condor.CardAds;
import dev.berth.formats.inventory.DeviceSketch;
import dev.berth.formats.inventory.Evidence;
import dev.berth.formats.inventory.HostSketch;
import dev.berth.formats.inventory.Importer;
import dev.berth.formats.inventory.Source;
import dev.berth.formats.inventory.Survey;
import dev.berth.formats.inventory.XmlElement;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Attribute;
import dev.berth.placement.hardware.Device;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The output of {@code nvidia-smi -q -x}. */
public final class NvidiaSmiXml implements Importer {
    private static final String ROOT = "<nvidia_smi_log";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,9})\\s*Mi?B");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,4}");

    @Override
    public String format() {
        return "nvidia-smi -q -x";
    }

    @Override
    public boolean recognises(String text) {
        return text.contains(ROOT) || text.contains("nvidia_smi_log>");
    }

    @Override
    public void read(Source source, Survey survey) {
        int second = source.text().indexOf(ROOT, source.text().indexOf(ROOT) + 1);
        if (second >= 0) {
            throw source.at((int) source.text().substring(0, second + 1).lines().count())
                    .fault("a second report starts here; keep one host's output in each file");
        }
        XmlElement root = XmlElement.read(source);
        List<XmlElement> gpus = root.children("gpu");
        if (gpus.isEmpty()) {
            throw root.place().fault("this report has no GPU; give all of nvidia-smi -q -x");
        }
        int attached = number(root.text("attached_gpus"));
        if (attached > gpus.size()) {
            survey.note(
                    "%s describes only %d of the host's %d GPUs."
                            .formatted(source.name(), gpus.size(), attached));
        }
        HostSketch host = survey.host(source.hosts(), root.place(), Evidence.DETECTED);
        Map<String, Attribute> driver = Cards.driver(source);
        for (int at = 0; at < gpus.size(); at++) {
            DeviceSketch card = card(host, gpus.get(at), driver);
            // Only a whole report is in the order of the indexes.
            card.index = attached > gpus.size() ? null : Integer.valueOf(at);
        }
    }

    private static DeviceSketch card(
            HostSketch host, XmlElement gpu, Map<String, Attribute> driver) {
        DeviceSketch card = host.device(Device.GPU, gpu.place());
        card.model = said(gpu.text("product_name"));
        card.uuid = said(gpu.text("uuid"));
        String address = said(gpu.text("pci", "pci_bus_id"));
        card.pciAddress = address.isEmpty() ? gpu.attribute("id") : address;
        int minor = number(gpu.text("minor_number"));
        card.file = minor < 0 ? "" : "/dev/nvidia" + minor;
        card.memoryMib = memory(gpu);
        card.attributes.putAll(driver);
        // N/A is a card that has no such memory.
        String ecc = gpu.text("ecc_mode", "current_ecc");
        if (ecc.matches("Enabled|Disabled|N/A")) {
            card.attributes.put(CardAds.ECC_ENABLED, new Attribute.Truth(ecc.equals("Enabled")));
        }
        if (gpu.text("mig_mode", "current_mig").equals("Enabled")) {
            card.outage = Cards.NO_SLICES;
        }
        for (XmlElement slice :
                gpu.child("mig_devices").map(all -> all.children("mig_device")).orElse(List.of())) {
            Cards.slice(
                    host,
                    card,
                    number(slice.text("device_attributes", "shared", "multiprocessor_count")),
                    memory(slice),
                    slice.place());
        }
        return card;
    }

    private static long memory(XmlElement device) {
        Optional<XmlElement> total =
                device.child("fb_memory_usage", "total")
                        .or(() -> device.child("memory_usage", "total"));
        if (total.isEmpty() || total.get().text().chars().noneMatch(Character::isDigit)) {
            return 0;
        }
        Matcher size = SIZE.matcher(total.get().text());
        if (!size.matches()) {
            throw total.get()
                    .place()
                    .fault(Texts.quote(total.get().text()) + " is not a size such as 16384 MiB");
        }
        return Long.parseLong(size.group(1));
    }

    private static int number(String text) {
        return NUMBER.matcher(text).matches() ? Integer.parseInt(text) : -1;
    }

    /** Empty for the words that stand where the driver gave no value. */
    private static String said(String text) {
        return text.matches("N/A|Unknown Error|GPU is lost|Insufficient Permissions")
                ? ""
                : text.replaceAll("\\s+", " ");
    }
}
