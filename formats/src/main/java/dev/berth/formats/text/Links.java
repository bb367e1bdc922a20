package dev.berth.formats.text;

import dev.berth.formats.BadInputException;
import dev.berth.placement.hardware.DeviceLink;
import dev.berth.placement.hardware.Link;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Link classes, as people write them. */
public final class Links {
    private Links() {}

    public static Link parse(String text) {
        return Link.parse(text)
                .orElseThrow(
                        () ->
                                new BadInputException(
                                        Texts.quote(text)
                                                + " is not a link class; closest first, they are"
                                                + " NV18 to NV1 (NV is any NVLink), PIX, PXB, PHB,"
                                                + " NODE and SYS"));
    }

    /**
     * The link between two devices, from the bridges above each, the host bridge first. Empty if
     * they share none.
     */
    public static <T> Optional<Link> overPcie(List<T> first, List<T> second) {
        int shared = 0;
        while (shared < Math.min(first.size(), second.size())
                && first.get(shared).equals(second.get(shared))) {
            shared++;
        }
        if (shared <= 1) {
            return shared == 0 ? Optional.empty() : Optional.of(Link.PHB);
        }
        // Below one switch, each device has only its own downstream port.
        boolean oneSwitch = Math.max(first.size(), second.size()) - shared <= 1;
        return Optional.of(oneSwitch ? Link.PIX : Link.PXB);
    }

    public static List<DeviceLink> renamed(List<DeviceLink> links, UnaryOperator<String> newName) {
        return links.stream()
                .map(
                        link ->
                                new DeviceLink(
                                        newName.apply(link.first()),
                                        newName.apply(link.second()),
                                        link.link()))
                .toList();
    }
}
